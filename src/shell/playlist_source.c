#include "shell/playlist_source.h"

#include <string.h>

#include "base/byte_escape.h"
#include "base/loop.h"
#include "builder/source.h"
#include "builder/transition.h"
#include "server/value.h"

#define MAX_ITEMS 10000

const struct property playlist_properties[] = {
	{ FIELD(struct playlist_params, items), .type = PROPERTY_LIST,
	  .help = "Each has what push takes; an empty list ends the playlist" },
	{ FIELD(struct playlist_params, ms), SLIDE_DURATION, .initial = { 5000 },
	  .help = "The time of an item that has none, and is no video" },
	{ FIELD(struct playlist_params, transition), TRANSITION,
	  .help = "The way into an item that has none; a cut by default" },
	{ FIELD(struct playlist_params, loop), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Start again after the last item" },
	{ FIELD(struct playlist_params, shuffle), .type = PROPERTY_BOOLEAN,
	  .help = "Play each round in a new order" },
	{ 0 },
};

struct reader {
	struct transaction *transaction;
	struct playlist_source *source;
	char *folder;
	json_t *transition; /* the default, with its mask's full path */
	struct playlist *playlist;
};

/* Makes a path, or each in a list, start at the playlist's file. */
static void anchor_paths(json_t *value, const char *folder)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		anchor_paths(json_array_get(value, i), folder);
	const char *path = json_string_value(value);
	if (!folder || !path || !path[0] || path[0] == '/')
		return;
	char *start = bytes_escape(folder), *full = xasprintf("%s%s", start, path);
	json_string_set(value, full);
	free(full);
	free(start);
}

static json_t *complete_item(const struct reader *reader, const json_t *given)
{
	json_t *item = json_deep_copy(given);
	static const char *const file_keys[] = { "image", "file" };
	for (size_t i = 0; i < LENGTH(file_keys); i++)
		anchor_paths(json_object_get(item, file_keys[i]), reader->folder);
	json_t *transition = json_object_get(item, "transition");
	anchor_paths(json_object_get(transition, "mask"), reader->folder);
	if (!transition && reader->transition)
		json_object_set(item, "transition", reader->transition);
	return item;
}

static bool add_item(struct reader *reader, json_t *given)
{
	loop_yield();
	if (!json_is_object(given))
		return error_set(&reader->transaction->error,
		                 "an item is an object, as {\"image\": \"a.png\"} is");
	const struct property *const tables[] = { slide_properties, picture_properties, NULL };
	if (!check_keys(tables, given, &reader->transaction->error))
		return false;
	json_t *json = complete_item(reader, given);
	struct slide *slide = slide_create(json, &reader->transaction->error);
	json_decref(json);
	if (!slide)
		return false;
	if (isnan(slide->ms)) {
		slide->ms = reader->source->params.ms;
		slide->lasts_its_video = true;
		slide->picture.look.loop = false;
	}
	playlist_add(reader->playlist, slide);
	return true;
}

static bool blame(const struct playlist_source *source, const json_t *json, const char *key,
                  struct error *error)
{
	return source->document && error_prefix(error, "%s:%d", source->path,
	                                        document_line(source->document, json, key));
}

bool playlist_blame(const struct playlist_source *source, size_t index, struct error *error)
{
	const json_t *items = source->params.items, *item = json_array_get(items, index);
	error_add_context(error, "items[%zu]", index);
	return blame(source, json_is_object(item) ? item : items, NULL, error);
}

static bool read_file(struct reader *reader)
{
	struct error *error = &reader->transaction->error;
	json_t *root = reader->source->document->root, *value;
	if (!json_is_object(root)) {
		error_format(error, "a playlist file is one JSON object, as {\"items\": []} is");
		return blame(reader->source, root, NULL, error);
	}
	if (json_object_get(root, "children") && !json_object_get(root, "items")) {
		error_format(error, "this is a stage, not a playlist; \"show\" it, or list it in "
		                    "\"items\"");
		return blame(reader->source, root, NULL, error);
	}
	const char *key;
	json_object_foreach(root, key, value) {
		json_t *one = json_pack("{sO}", key, value);
		bool ok =
			check_keys((const struct property *[]){ playlist_properties, NULL }, one,
		                   error) &&
			fields_from_json(playlist_properties, &reader->source->params, one, error);
		json_decref(one);
		if (!ok)
			return blame(reader->source, root, key, error);
	}
	return true;
}

static bool read_defaults(struct reader *reader, json_t *json)
{
	struct error *error = &reader->transaction->error;
	struct playlist_params *params = &reader->source->params;
	const json_t *root = reader->source->document ? reader->source->document->root : NULL;
	if ((root && !read_file(reader)) ||
	    !fields_from_json(playlist_properties, params, json, error))
		return false;
	if (!params->items) {
		error_format(error, root ? "\"items\" is missing" : "give \"items\" or \"file\"");
		return blame(reader->source, root, NULL, error);
	}
	if (json_array_size(params->items) > MAX_ITEMS) {
		error_format(error, "a playlist may have at most %d items", MAX_ITEMS);
		return blame(reader->source, root, "items", error);
	}
	if (!params->transition)
		return true;

	bool is_files = !json_object_get(json, "transition");
	reader->transition = json_deep_copy(params->transition);
	anchor_paths(json_object_get(reader->transition, "mask"), is_files ? reader->folder : NULL);
	bool ok = transition_check_json(reader->transition, error);
	return ok || (is_files && blame(reader->source, root, "transition", error));
}

static bool read_items(struct reader *reader)
{
	struct transaction *transaction = reader->transaction;
	struct server *server = transaction->server;
	const struct playlist_params *params = &reader->source->params;
	/* The same for each try, and on the manual clock for each run. */
	uint64_t seed =
		transaction->serial ^ (server->clock->manual ? 0 : (uint64_t)server->clock->epoch);
	reader->playlist = playlist_create(server, params->loop, params->shuffle, seed);
	for (size_t i = 0; i < json_array_size(params->items); i++)
		if (!add_item(reader, json_array_get(params->items, i)))
			return playlist_blame(reader->source, i, &transaction->error);
	return true;
}

bool playlist_read(struct transaction *transaction, struct playlist_source *source,
                   struct playlist **playlist)
{
	struct reader reader = { .transaction = transaction, .source = source };
	const char *path = source->path;
	*playlist = NULL;
	if (path) {
		if (!build_read_document(transaction, path, &source->document))
			return false;
		if (!source->document)
			return true;
		reader.folder = xasprintf("%.*s", (int)(basename(path) - path), path);
	}

	properties_init(playlist_properties, &source->params);
	bool ok = read_defaults(&reader, source->json) && read_items(&reader);
	if (ok)
		*playlist = reader.playlist;
	else
		playlist_destroy(reader.playlist);
	json_decref(reader.transition);
	free(reader.folder);
	return ok;
}
