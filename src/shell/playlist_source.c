#include "shell/playlist_source.h"

#include <string.h>

#include "base/byte_escape.h"
#include "base/loop.h"
#include "builder/binding.h"
#include "builder/source.h"
#include "builder/transition.h"
#include "server/value.h"

#define MAX_ITEMS 10000

const struct property playlist_properties[] = {
	{ FIELD(struct playlist_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "A folder, or the other parameters as JSON; those given here win" },
	{ FIELD(struct playlist_params, folder), FILE_OF(ASSET_LISTING),
	  .help = "A folder whose pictures and videos to play, as they come and go" },
	{ FIELD(struct playlist_params, items), .type = PROPERTY_LIST,
	  .help = "Each has what push takes, or a folder; an empty list ends the playlist" },
	{ FIELD(struct playlist_params, ms), SLIDE_DURATION, .initial = { 5000 },
	  .help = "The time of an item that has none, and is no video" },
	{ FIELD(struct playlist_params, transition), TRANSITION,
	  .help = "The way into an item that has none; a cut by default" },
	{ FIELD(struct playlist_params, loop), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Start again after the last item" },
	{ FIELD(struct playlist_params, shuffle), .type = PROPERTY_BOOLEAN,
	  .help = "Play each round in a new order" },
	{ FIELD(struct playlist_params, start), .type = PROPERTY_NUMBERS_OR_NAME, .count = 1,
	  .max = MAX_COORDINATE, .flags = PROPERTY_OPTIONAL | PROPERTY_OR_INDEX,
	  .help = "Where to begin: an item's index, a file's name in its folder, or INDEX/NAME" },
	{ FIELD(struct playlist_params, on), .type = PROPERTY_BINDING,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_BY_TRIGGER,
	  .help = "As a stage's, for what the item on screen does not handle" },
	{ FIELD(struct playlist_params, idle_ms), DURATION, .flags = PROPERTY_OPTIONAL,
	  .help = "As a stage's, for items that have none" },
	{ 0 },
};

/* What an item that is a folder has beside a picture's keys. */
static const struct property folder_properties[] = {
	{ FIELD(struct playlist_params, folder), FILE_OF(ASSET_LISTING) },
	{ FIELD(struct playlist_params, shuffle), .type = PROPERTY_BOOLEAN },
	{ 0 },
};

struct reader {
	struct transaction *transaction;
	struct playlist_source *source;
	char *folder;
	struct playlist_params params;
	json_t *defaults;   /* for items that are pictures */
	json_t *transition; /* the default, with its mask's full path */
	struct playlist *playlist;
	bool waits;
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
	static const char *const file_keys[] = { "image", "file", "folder" };
	for (size_t i = 0; i < LENGTH(file_keys); i++)
		anchor_paths(json_object_get(item, file_keys[i]), reader->folder);
	json_t *transition = json_object_get(item, "transition");
	anchor_paths(json_object_get(transition, "mask"), reader->folder);
	if (!transition && reader->transition)
		json_object_set(item, "transition", reader->transition);
	return item;
}

/* The key under which the item names a folder, or NULL. */
static const char *find_folder_key(struct reader *reader, const json_t *item)
{
	if (json_object_get(item, "folder"))
		return "folder";
	const char *image = json_string_value(json_object_get(item, "image"));
	if (image && *image && !*basename(image))
		return "image";
	const char *file = json_string_value(json_object_get(item, "file"));
	if (!file || !*file)
		return NULL;
	char *path = bytes_unescape(file);
	bool is_folder;
	reader->waits |= !folder_detect(reader->transaction, path, &is_folder);
	free(path);
	return is_folder ? "file" : NULL;
}

/* Leaves `item` as that of a picture, for the folder's files to take their options from. */
static struct folder *read_folder(struct reader *reader, json_t *item, const char *key)
{
	struct error *error = &reader->transaction->error;
	json_t *path = json_incref(json_object_get(item, key));
	json_object_del(item, key);
	json_object_set_new(item, "folder", path);
	static const char *const rivals[] = { "image", "text", "file", "stage" };
	for (size_t i = 0; i < LENGTH(rivals); i++) {
		if (json_object_get(item, rivals[i])) {
			error_format(error, "\"%s\" does not go with a folder", rivals[i]);
			return NULL;
		}
	}
	struct playlist_params own = { .shuffle = reader->params.shuffle };
	struct folder *folder =
		fields_from_json(folder_properties, &own, item, error)
			? folder_create(reader->transaction, own.folder.path, own.shuffle)
			: NULL;
	properties_finish(folder_properties, &own);
	json_object_set(item, "image", path);
	return folder;
}

/* Takes over `json`. */
static bool add_item(struct reader *reader, json_t *json)
{
	struct error *error = &reader->transaction->error;
	const char *key = find_folder_key(reader, json);
	const struct property *const tables[] = { slide_properties, picture_properties,
		                                  key ? folder_properties : NULL, NULL };
	struct folder *folder = NULL;
	bool ok = reader->waits || (check_keys(tables, json, error) &&
	                            (!key || (folder = read_folder(reader, json, key))));
	if (json_object_get(json, "image") || json_object_get(json, "text"))
		json_object_update_missing(json, reader->defaults);
	struct slide *slide = ok && !reader->waits ? slide_create(json, error) : NULL;
	json_decref(json);
	if (!slide) {
		folder_destroy(folder);
		return reader->waits;
	}
	if (isnan(slide->ms)) {
		slide->ms = reader->params.ms;
		slide->lasts_its_video = true;
		slide->picture.look.loop = false;
	}
	playlist_add(reader->playlist, slide, folder);
	return true;
}

static bool read_item(struct reader *reader, const json_t *given)
{
	loop_yield();
	return json_is_object(given)
	               ? add_item(reader, complete_item(reader, given))
	               : error_set(&reader->transaction->error,
	                           "an item is an object, as {\"image\": \"a.png\"} is");
}

static bool blame(const struct playlist_source *source, const json_t *json, const char *key,
                  struct error *error)
{
	return source->document && error_prefix(error, "%s:%d", source->path,
	                                        document_line(source->document, json, key));
}

bool playlist_blame(const struct playlist_source *source, size_t index, struct error *error)
{
	const json_t *items = source->items, *item = json_array_get(items, index);
	if (!items)
		return source->document && blame(source, source->document->root, "folder", error);
	error_add_context(error, "items[%zu]", index);
	return blame(source, json_is_object(item) ? item : items, NULL, error);
}

static bool read_keys(struct reader *reader, json_t *json)
{
	struct error *error = &reader->transaction->error;
	property_for_each(property, picture_defaults)
		if (!property_find(playlist_properties, property->name) &&
		    json_object_get(json, property->name))
			json_object_set(reader->defaults, property->name,
			                json_object_get(json, property->name));
	return fields_from_json(playlist_properties, &reader->params, json, error) &&
	       fields_from_json(picture_defaults, &reader->params, json, error);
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
		const struct property *const tables[] = { playlist_properties, picture_defaults,
			                                  NULL };
		bool ok = strcmp(key, "file") == 0 || strcmp(key, "start") == 0
		                  ? error_set(error,
		                              "\"%s\" goes with the request, not at the top of a "
		                              "playlist file",
		                              key)
		                  : check_keys(tables, one, error) && read_keys(reader, one);
		json_decref(one);
		if (!ok)
			return blame(reader->source, root, key, error);
	}
	return true;
}

static bool read_defaults(struct reader *reader, json_t *json)
{
	struct error *error = &reader->transaction->error;
	struct playlist_params *params = &reader->params;
	const json_t *root = reader->source->document ? reader->source->document->root : NULL;
	if ((root && !read_file(reader)) || !read_keys(reader, json))
		return false;
	bool is_folder = params->folder.path || (reader->source->path && !root);
	reader->source->items = params->items;
	if (is_folder == (params->items != NULL)) {
		error_format(error, is_folder ? "give either \"items\" or \"folder\""
		                    : root    ? "\"items\" is missing"
		                              : "give \"items\" or \"file\"");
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
	const struct playlist_source *source = reader->source;
	const struct playlist_params *params = &reader->params;
	/* The same for each try, and on the manual clock for each run. */
	uint64_t seed =
		transaction->serial ^ (server->clock->manual ? 0 : (uint64_t)server->clock->epoch);
	reader->playlist = playlist_create(server, params->loop, params->shuffle, seed);
	if (!params->items) {
		const char *path = params->folder.path ? params->folder.path : source->path;
		json_t *item = json_pack("{so}", "folder", path_to_json(path));
		bool ok = read_item(reader, item);
		json_decref(item);
		return ok;
	}
	for (size_t i = 0; i < json_array_size(params->items); i++)
		if (!read_item(reader, json_array_get(params->items, i)))
			return playlist_blame(source, i, &transaction->error);
	return true;
}

static bool read_controls(struct reader *reader)
{
	struct transaction *transaction = reader->transaction;
	const struct playlist_source *source = reader->source;
	struct stage *controls = reader->playlist->controls;
	controls->idle_ms = reader->params.idle_ms;
	controls->on = resource_ref(reader->params.on);
	if (!controls->on)
		return true;

	bool is_files = !json_object_get(source->json, "on");
	struct build_source file = { 0 };
	if (is_files) {
		file.folder = file_access_full_path(transaction->files.access, reader->folder);
		transaction->source = &file;
	}
	struct binding *binding = binding_from_resource(controls->on);
	bool ok = binding_prepare(transaction, property_find(playlist_properties, "on"), binding);
	reader->waits |= !binding->access || !binding->folder;
	transaction->source = NULL;
	free(file.folder);
	return ok || (is_files && blame(source, source->document->root, "on", &transaction->error));
}

bool playlist_read(struct transaction *transaction, struct playlist_source *source,
                   struct playlist **playlist)
{
	struct reader reader = { .transaction = transaction, .source = source };
	const char *path = source->path;
	bool is_folder = false;
	*playlist = NULL;
	if (path && !folder_detect(transaction, path, &is_folder))
		return true;
	if (path && !is_folder) {
		if (!build_read_document(transaction, path, &source->document))
			return false;
		if (!source->document)
			return true;
		reader.folder = xasprintf("%.*s", (int)(basename(path) - path), path);
	}

	reader.defaults = json_object();
	properties_init(playlist_properties, &reader.params);
	properties_init(picture_defaults, &reader.params);
	bool ok = read_defaults(&reader, source->json) && read_items(&reader) &&
	          read_controls(&reader);
	if (ok && !reader.waits)
		*playlist = reader.playlist;
	else
		playlist_destroy(reader.playlist);
	properties_finish(playlist_properties, &reader.params);
	properties_finish(picture_defaults, &reader.params);
	json_decref(reader.defaults);
	json_decref(reader.transition);
	free(reader.folder);
	return ok;
}
