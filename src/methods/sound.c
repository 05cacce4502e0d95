/* The methods that play sounds. */
#include "sound/sound.h"

#include <math.h>

#include "server/method.h"
#include "server/value.h"

/* Says that a call has been made, from one try of a transaction to the next. */
struct receipt {
	struct resource resource;
	const json_t *params;
};

static void destroy_receipt(struct resource *resource)
{
	free(resource);
}

/* In a binding, a later request of the list may wait for a file, and then all is tried again. */
static bool is_first_try(struct call *call, const json_t *params)
{
	struct file_set *files = &call->transaction->files;
	array_for_each(kept, &files->kept)
		if ((*kept)->destroy == destroy_receipt &&
		    ((struct receipt *)*kept)->params == params)
			return false;
	struct receipt *receipt = xcalloc(1, sizeof(*receipt));
	*receipt = (struct receipt){ { .destroy = destroy_receipt }, params };
	file_set_keep(files, &receipt->resource);
	return true;
}

struct play_params {
	struct file_value file;
	double volume, fade;
	bool loop;
	char *name;
};

static const struct property play_params[] = {
	{ FIELD(struct play_params, file), FILE_OF(ASSET_SOUND), .flags = PROPERTY_REQUIRED,
	  .help = "A WAV, Ogg, MP3 or FLAC file" },
	{ FIELD(struct play_params, volume), NUMBER(0, 1), .initial = { 1 },
	  .help = "What its samples are multiplied by" },
	{ FIELD(struct play_params, loop), .type = PROPERTY_BOOLEAN,
	  .help = "Whether it repeats until it is stopped" },
	{ FIELD(struct play_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "A name to stop it by. It replaces any sound that has this name" },
	{ FIELD(struct play_params, fade), DURATION,
	  .help = "Milliseconds in which it fades in, and the sound that it replaces fades out" },
	{ 0 },
};

static bool run_play(struct call *call, const void *data, json_t *json)
{
	const struct play_params *params = data;
	struct asset_query query = { .kind = ASSET_SOUND, .path = params->file.path };
	struct resource *file;
	if (!transaction_load(call->transaction, &query, &file))
		return false;
	struct play_options options = { .path = params->file.path,
		                        .name = params->name,
		                        .volume = params->volume,
		                        .fade = llround(params->fade * NS_PER_MS),
		                        .loops = params->loop };
	return !file || !is_first_try(call, json) ||
	       sound_play(call->server->sound, (struct sound_file *)file, &options, call->error);
}

const struct method play_method = {
	.name = "play",
	.help = "Play a sound, mixed with any others",
	.params = { play_params },
	.params_size = sizeof(struct play_params),
	.positional = { "file" },
	.bindable = true,
	.run = run_play,
};

struct stop_params {
	char *name;
	double fade;
};

static const struct property stop_params[] = {
	{ FIELD(struct stop_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "The name that it was played with. Without one, all sounds stop" },
	{ FIELD(struct stop_params, fade), DURATION, .help = "Milliseconds in which it fades out" },
	{ 0 },
};

static bool run_stop(struct call *call, const void *data, json_t *json)
{
	const struct stop_params *params = data;
	if (is_first_try(call, json))
		sound_stop(call->server->sound, params->name, llround(params->fade * NS_PER_MS));
	return true;
}

const struct method stop_method = {
	.name = "stop",
	.help = "Stop a sound that was played, or all of them",
	.params = { stop_params },
	.params_size = sizeof(struct stop_params),
	.positional = { "name" },
	.bindable = true,
	.run = run_stop,
};

struct volume_params {
	double volume;
};

static const struct property volume_params[] = {
	{ FIELD(struct volume_params, volume), NUMBER(0, 1), .flags = PROPERTY_OPTIONAL,
	  .help = "What all sounds and videos are multiplied by. Without it, nothing changes" },
	{ 0 },
};

static bool run_volume(struct call *call, const void *data, json_t *json)
{
	const struct volume_params *params = data;
	struct sound *sound = call->server->sound;
	if (!isnan(params->volume) && is_first_try(call, json))
		sound_set_volume(sound, params->volume);
	call->result = json_pack("{so}", "volume", number_to_json(sound_volume(sound)));
	return true;
}

const struct method volume_method = {
	.name = "volume",
	.help = "Set the master volume, or say what it is",
	.result = "`volume`",
	.params = { volume_params },
	.params_size = sizeof(struct volume_params),
	.positional = { "volume" },
	.bindable = true,
	.run = run_volume,
};
