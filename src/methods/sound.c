/* The methods that play sounds. */
#include "server/method.h"

static bool run_without_sound(struct call *call, const void *params, json_t *json)
{
	return error_set(call->error, "there is no sound");
}

const struct method play_method = { .name = "play",
	                            .help = "Play a sound",
	                            .run = run_without_sound };
const struct method stop_method = { .name = "stop",
	                            .help = "Stop a sound, or all",
	                            .run = run_without_sound };
const struct method volume_method = { .name = "volume",
	                              .help = "Set the master volume",
	                              .run = run_without_sound };
