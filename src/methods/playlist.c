/* The method that starts a playlist, from its parameters or from a file. */
#include <string.h>

#include "asset/formats/document.h"
#include "builder/transition.h"
#include "server/method.h"
#include "server/value.h"
#include "shell/shell.h"

#define MAX_ITEMS 10000

struct play_params {
	json_t *items, *transition;
	double ms;
	bool loop, shuffle;
	struct file_value file;
};

/* What a playlist file has too. */
static const struct property list_params[] = {
	{ FIELD(struct play_params, items), .type = PROPERTY_LIST,
	  .help = "Each has what push takes; an empty list ends the playlist" },
	{ FIELD(struct play_params, ms), SLIDE_DURATION, .initial = { 5000 },
	  .help = "The time of an item that has none" },
	{ FIELD(struct play_params, transition), TRANSITION,
	  .help = "The way into an item that has none; a cut by default" },
	{ FIELD(struct play_params, loop), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Start again after the last item" },
	{ FIELD(struct play_params, shuffle), .type = PROPERTY_BOOLEAN,
	  .help = "Play each round in a new order" },
	{ 0 },
};

static const struct property file_params[] = {
	{ FIELD(struct play_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "The other parameters as JSON; those given here win" },
	{ 0 },
};

struct reader {
	struct transaction *transaction;
	struct play_params params;
	const struct document *document; /* NULL without a file */
	const char *path;
	char *folder;
	json_t *transition; /* the default, with its mask's full path */
	struct playlist *playlist;
	struct table built; /* slides, by the name of their file's stage */
};

/* Makes a path, or each in a list, start at the playlist's file. */
static void anchor_paths(json_t *value, const char *folder)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		anchor_paths(json_array_get(value, i), folder);
	const char *path = json_string_value(value);
	if (!folder || !path || !path[0] || path[0] == '/')
		return;
	char *full = xasprintf("%s%s", folder, path);
	json_string_set_nocheck(value, full);
	free(full);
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
	if (!json_object_get(item, "ms") || json_is_null(json_object_get(item, "ms")))
		json_object_set_new(item, "ms", json_real(reader->params.ms));
	return item;
}

static bool add_item(struct reader *reader, json_t *given)
{
	if (!json_is_object(given))
		return error_set(&reader->transaction->error,
		                 "an item is an object, as {\"image\": \"a.png\"} is");
	const struct property *const tables[] = { slide_properties, picture_properties, NULL };
	if (!check_keys(tables, given, &reader->transaction->error))
		return false;
	json_t *json = complete_item(reader, given);
	struct slide *slide = slide_create(json, &reader->transaction->error);
	json_decref(json);
	if (slide)
		playlist_add(reader->playlist, slide);
	return slide;
}

/* Two files that give their stages one name would both show the later. */
static bool build_item(struct reader *reader, struct slide *slide)
{
	if (!slide_build(slide, reader->transaction))
		return false;
	if (!slide->file.path || !slide->stage)
		return true;
	const struct slide *earlier = table_get(&reader->built, slide->stage);
	if (!earlier)
		table_put(&reader->built, slide->stage, slide);
	return !earlier || strcmp(earlier->file.path, slide->file.path) == 0 ||
	       error_set(&reader->transaction->error,
	                 "%s and %s both make a stage \"%s\"; give one another \"name\"",
	                 earlier->file.path, slide->file.path, slide->stage);
}

static bool blame(struct reader *reader, const json_t *json, const char *key)
{
	return reader->document && error_prefix(&reader->transaction->error, "%s:%d", reader->path,
	                                        document_line(reader->document, json, key));
}

static bool blame_item(struct reader *reader, size_t index)
{
	const json_t *items = reader->params.items, *item = json_array_get(items, index);
	error_add_context(&reader->transaction->error, "items[%zu]", index);
	return blame(reader, json_is_object(item) ? item : items, NULL);
}

static bool read_items(struct reader *reader)
{
	size_t count = json_array_size(reader->params.items);
	for (size_t i = 0; i < count; i++)
		if (!add_item(reader, json_array_get(reader->params.items, i)))
			return blame_item(reader, i);
	const struct playlist_item *items = reader->playlist->items.items;
	for (size_t i = 0; i < count; i++)
		if (!build_item(reader, items[i].slide))
			return blame_item(reader, i);
	for (size_t i = 0; i < count && !reader->transaction->incomplete; i++)
		if (!slide_check(items[i].slide, reader->transaction))
			return blame_item(reader, i);
	return true;
}

static bool read_file(struct reader *reader)
{
	struct error *error = &reader->transaction->error;
	json_t *root = reader->document->root, *value;
	if (!json_is_object(root)) {
		error_format(error, "a playlist file is one JSON object, as {\"items\": []} is");
		return blame(reader, root, NULL);
	}
	if (json_object_get(root, "children") && !json_object_get(root, "items")) {
		error_format(error, "this is a stage, not a playlist; \"show\" it, or list it in "
		                    "\"items\"");
		return blame(reader, root, NULL);
	}
	const char *key;
	json_object_foreach(root, key, value) {
		json_t *one = json_pack("{sO}", key, value);
		bool ok =
			check_keys((const struct property *[]){ list_params, NULL }, one, error) &&
			fields_from_json(list_params, &reader->params, one, error);
		json_decref(one);
		if (!ok)
			return blame(reader, root, key);
	}
	return true;
}

static bool read_defaults(struct reader *reader, json_t *json)
{
	struct error *error = &reader->transaction->error;
	struct play_params *params = &reader->params;
	const json_t *root = reader->document ? reader->document->root : NULL;
	if ((root && !read_file(reader)) || !fields_from_json(list_params, params, json, error))
		return false;
	if (!params->items) {
		error_format(error, root ? "\"items\" is missing" : "give \"items\" or \"file\"");
		return blame(reader, root, NULL);
	}
	if (json_array_size(params->items) > MAX_ITEMS) {
		error_format(error, "a playlist may have at most %d items", MAX_ITEMS);
		return blame(reader, root, "items");
	}
	if (!params->transition)
		return true;

	bool is_files = !json_object_get(json, "transition");
	reader->transition = json_deep_copy(params->transition);
	anchor_paths(json_object_get(reader->transition, "mask"), is_files ? reader->folder : NULL);
	bool ok = transition_check_json(reader->transition, error);
	return ok || (is_files && blame(reader, root, "transition"));
}

static bool start(struct reader *reader)
{
	struct transaction *transaction = reader->transaction;
	struct server *server = transaction->server;
	struct shell *shell = shell_for(transaction);
	if (json_array_size(reader->params.items) == 0) {
		shell_stop_playlist(shell);
		return true;
	}
	/* The same for each try, and on the manual clock for each run. */
	uint64_t seed =
		transaction->serial ^ (server->clock->manual ? 0 : (uint64_t)server->clock->epoch);
	reader->playlist =
		playlist_create(server, reader->params.loop, reader->params.shuffle, seed);
	file_set_lasting_access(&transaction->files); /* so that its rights have been examined */
	if (!read_items(reader))
		return false;
	if (transaction->incomplete)
		return true;

	const struct playlist_item *first = playlist_first(reader->playlist);
	struct stage *stage;
	if (!slide_fetch(first->slide, transaction, &stage))
		return blame_item(reader, first->index);
	if (!transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_claim(shell, transaction);
		shell_play(shell, reader->playlist, stage, transaction);
		reader->playlist = NULL;
	}
	object_unref((struct object *)stage);
	return true;
}

static bool run_playlist(struct call *call, const void *data, json_t *json)
{
	const struct play_params *given = data;
	struct reader reader = { .transaction = call->transaction, .path = given->file.path };
	if (reader.path && given->items)
		return error_set(call->error, "give either \"items\" or \"file\"");
	if (shell_is_superseded(call))
		return true;
	if (reader.path) {
		struct asset_query query = { .kind = ASSET_DOCUMENT, .path = reader.path };
		struct resource *content;
		if (!transaction_load(call->transaction, &query, &content))
			return false;
		if (!content)
			return true;
		reader.document = document_from_resource(content);
		reader.folder =
			xasprintf("%.*s", (int)(basename(reader.path) - reader.path), reader.path);
	}

	properties_init(list_params, &reader.params);
	bool ok = read_defaults(&reader, json) && start(&reader);
	table_finish(&reader.built);
	playlist_destroy(reader.playlist);
	json_decref(reader.transition);
	free(reader.folder);
	return ok;
}

const struct method playlist_method = {
	.name = "playlist",
	.help = "Show stages and pictures in turn, each for its time",
	.params = { list_params, file_params, output_params },
	.params_size = sizeof(struct play_params),
	.positional = { "file" },
	.bindable = true,
	.run = run_playlist,
};
