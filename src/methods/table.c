#include "methods/table.h"

extern const struct method add_method, set_method, set_many_method, get_method, remove_method,
	batch_method, load_method, animate_method, show_method, preload_method, transition_method,
	playlist_method, push_method, pop_method, step_method, screenshot_method, stats_method,
	subscribe_method, describe_method, debug_method, tree_method, vars_method, shake_method,
	fade_method, project_method, unproject_method, objects_method, tile_method, set_tile_method,
	outputs_method, power_method, release_method, acquire_method, inject_method, devices_method,
	get_many_method, identify_method, held_method, play_method, stop_method, volume_method,
	share_method, unshare_method, present_method;

const struct method *const methods[] = {
	&add_method,        &set_method,      &set_many_method,  &get_method,      &remove_method,
	&batch_method,      &load_method,     &animate_method,   &show_method,     &preload_method,
	&transition_method, &playlist_method, &push_method,      &pop_method,      &step_method,
	&screenshot_method, &stats_method,    &subscribe_method, &describe_method, &debug_method,
	&tree_method,       &vars_method,     &shake_method,     &fade_method,     &project_method,
	&unproject_method,  &objects_method,  &tile_method,      &set_tile_method, &outputs_method,
	&power_method,      &release_method,  &acquire_method,   &inject_method,   &devices_method,
	&get_many_method,   &identify_method, &held_method,      &play_method,     &stop_method,
	&volume_method,     &share_method,    &unshare_method,   &present_method,  NULL,
};
