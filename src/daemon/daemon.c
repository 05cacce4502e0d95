#include "daemon/daemon.h"

#include <string.h>

#include "base/memory.h"
#include "builder/reload.h"
#include "controls/controls.h"
#include "media/media.h"
#include "methods/table.h"
#include "shell/builtin_stage.h"
#include "shell/group.h"
#include "shell/startup.h"
#include "state/state.h"
#include "text/glyph_cache.h"

static bool create_screens(struct daemon *daemon, const struct settings *settings,
                           struct error *error)
{
	struct server *server = &daemon->server;
	size_t count = settings->output_count;
	server->screens = screen_group_create(server->loop);
	struct output_backend *backend = screen_group_backend(server->screens);
	backend->is_marquee = settings->is_marquee;
	for (int i = 0; i < daemon->passed.card_count; i++)
		output_backend_adopt(backend, daemon->passed.cards[i]);
	for (size_t i = 0; i < count; i++)
		output_backend_reserve(backend, settings->outputs[i].screen.output.name);
	/* A monitor and a driver can take long, and players press keys meanwhile. */
	if (server->controls && strcmp(settings->outputs[0].screen.output.name, "headless") != 0) {
		input_await(server->controls->input);
		backend->on_master = controls_grab;
		backend->data = server->controls;
	}
	for (size_t i = 0; i < count; i++) {
		const struct named_output *output = &settings->outputs[i];
		if (!screen_create(server->screens, server->clock, output->name, &output->screen,
		                   error))
			return count > 1 && error_prefix(error, "the output \"%s\"", output->name);
		backend->on_master = NULL;
	}
	server->shells = shell_group_create(server);
	size_t index = 0;
	screen_for_each(screen, server->screens) {
		const char *value = settings->outputs[index].effects;
		if (value && !settings->faults.count && !settings->check)
			daemon->effects[index] =
				effects_setting_create(server, screen, value, settings->file);
		index++;
	}
	return true;
}

static size_t index_of(const struct shell *shell)
{
	size_t index = 0;
	shell_for_each(other, shell->group) {
		if (other == shell)
			break;
		index++;
	}
	return index;
}

static const char *first_stage(void *data, const struct shell *shell)
{
	const struct daemon *daemon = data;
	return daemon->settings->outputs[index_of(shell)].stage;
}

static void show_first_stage(void *data, struct shell *shell, bool anew)
{
	struct daemon *daemon = data;
	const struct settings *settings = daemon->settings;
	size_t i = index_of(shell);
	const char *fault =
		i == 0 && settings->faults.count ? settings->faults.items[0].message : NULL;
	const char *path = settings->outputs[i].stage;
	if (settings->outputs[i].overlay && !fault && (anew || !daemon->overlays[i])) {
		startup_destroy(daemon->overlays[i]);
		daemon->overlays[i] = startup_create(shell, settings->outputs[i].overlay, true);
	}
	if (anew && daemon->startups[i])
		startup_unload(daemon->startups[i]);
	startup_destroy(daemon->startups[i]);
	daemon->startups[i] = NULL;
	if (path && !fault) {
		daemon->startups[i] = startup_create(shell, path, false);
		return;
	}
	struct box area = screen_area(shell->screen);
	bool greets = daemon->socket_path && !state_has_shown(daemon->server.state, shell);
	struct stage *stage = fault ? failure_stage_create(area, "The settings have a fault", fault)
	                      : greets ? first_stage_create(area, daemon->socket_path)
	                               : black_stage_create(area);
	shell_show(shell, stage, NULL, NULL);
	object_unref(&stage->object);
}

bool daemon_init(struct daemon *daemon, const struct settings *settings, struct error *error)
{
	struct server *server = &daemon->server;
	daemon->settings = settings;
	server->scene = &daemon->scene;
	server->clock = &daemon->clock;
	server->methods = methods;
	server->refuses_shaders = settings->refuses_shaders;
	server->ignores_saves = !settings->watches_stage;
	scene_init(server->scene, 1, 1); /* until the main screen gives its size */
	server->scene->default_camera_class = settings->camera_class;
	scene_clock_init(server->clock, server->loop, server->scene, settings->manual_clock);
	media_init();
	server->loader = asset_loader_create(server->loop, error);
	if (!server->loader)
		return false;
	if (settings->memory_budget)
		memory_set_budget(settings->memory_budget);
	server_init(server);
	server->sound = sound_create(server->loop, &settings->sound, settings->manual_clock,
	                             server->clock->epoch, error);
	if (!server->sound || !create_screens(daemon, settings, error))
		return false;
	server->state = state_create(server, &(struct state_settings){
						     .folder = settings->state_folder,
						     .first_stage = first_stage,
						     .show_first = show_first_stage,
						     .data = daemon,
						     .has_fault = settings->faults.count,
					     });
	return true;
}

void daemon_finish(struct daemon *daemon)
{
	struct server *server = &daemon->server;
	for (size_t i = 0; i < MAX_OUTPUTS; i++) {
		startup_destroy(daemon->startups[i]);
		startup_destroy(daemon->overlays[i]);
		effects_setting_destroy(daemon->effects[i]);
	}
	if (server->screens)
		output_backend_leave_lit(screen_group_backend(server->screens));
	server_finish(server);
	state_destroy(server->state);
	if (server->shells)
		reloads_finish(server);
	controls_destroy(server->controls);
	shell_group_destroy(server->shells);
	screen_group_destroy(server->screens);
	scene_clock_finish(&daemon->clock);
	scene_finish(&daemon->scene);
	sound_destroy(server->sound);
	asset_loader_destroy(server->loader);
	media_finish();
	glyph_cache_finish();
	sd_event_unref(server->loop);
	free(daemon->socket_path);
}
