#include "state/record.h"

#include <string.h>

#include "base/byte_escape.h"
#include "server/value.h"
#include "shell/shell.h"

static const struct kept_method {
	const char *name;
	enum part part;
} kept_methods[] = {
	{ "load", PART_STAGE },  { "show", PART_SHOWN },      { "playlist", PART_SHOWN },
	{ "power", PART_POWER }, { "overlay", PART_OVERLAY }, { "schedule", PART_SCHEDULE },
};

struct record *record_create(const char *method, json_t *params, const char *folder)
{
	for (size_t i = 0; i < LENGTH(kept_methods); i++) {
		if (strcmp(method, kept_methods[i].name) != 0)
			continue;
		struct record *record = xcalloc(1, sizeof(*record));
		record->part = kept_methods[i].part;
		record->method = kept_methods[i].name;
		record->params = params;
		record->folder = xstrdup(folder);
		list_init(&record->link);
		return record;
	}
	json_decref(params);
	return NULL;
}

void record_destroy(struct record *record)
{
	list_remove(&record->link);
	if (record->replay)
		transaction_finish(record->replay);
	free(record->replay);
	copier_cancel(record->copier);
	file_access_unref(record->access);
	object_unref((struct object *)record->stage);
	json_decref(record->copies);
	json_decref(record->params);
	free(record->folder);
	free(record);
}

const char *record_text(const struct record *record, const char *key)
{
	const char *text = json_string_value(json_object_get(record->params, key));
	return text ? text : "";
}

void record_set_param(struct record *record, const char *key, json_t *value)
{
	json_t *params = json_copy(record->params);
	json_object_set_new(params, key, value);
	json_decref(record->params);
	record->params = params;
}

void record_set_stage(struct record *record, struct stage *stage)
{
	object_ref(&stage->object);
	object_unref((struct object *)record->stage);
	record->stage = stage;
}

static bool agree_on(const struct record *a, const struct record *b, const char *key)
{
	return strcmp(record_text(a, key), record_text(b, key)) == 0;
}

bool record_replaces(const struct record *record, const struct record *other)
{
	return record->part == other->part && agree_on(record, other, "output") &&
	       agree_on(record, other, "name");
}

struct shell *record_shell(const struct record *record, const struct server *server)
{
	shell_for_each(shell, server->shells)
		if (strcmp(screen_name(shell->screen), record_text(record, "output")) == 0)
			return shell;
	return NULL;
}

json_t *record_to_json(const struct record *record)
{
	/* clang-format off */
	return json_pack("{ss sO so so* so* so* so* so* sO*}",
		"method", record->method,
		"params", record->params,
		"folder", path_to_json(record->folder),
		"user", record->user ? json_integer(record->user) : NULL,
		"scheduled", record->is_scheduled ? json_true() : NULL,
		"trusted", record->is_trusted ? json_true() : NULL,
		"idle", record->is_for_idle ? json_true() : NULL,
		"ended", record->has_ended ? json_true() : NULL,
		"copies", json_object_size(record->copies) ? record->copies : NULL);
	/* clang-format on */
}

static bool are_copies(json_t *copies)
{
	const char *path;
	json_t *name;
	json_object_foreach(copies, path, name)
		if (!json_is_string(name) || !is_copy_name(json_string_value(name)))
			return false;
	return json_is_object(copies);
}

struct record *record_from_json(json_t *json)
{
	const char *method, *escaped;
	json_t *params, *copies = NULL;
	json_int_t user = 0;
	int is_for_idle = false, is_scheduled = false, is_trusted = false, has_ended = false;
	if (json_unpack(json, "{ss so ss s?I s?b s?b s?b s?b s?o}", "method", &method, "params",
	                &params, "folder", &escaped, "user", &user, "idle", &is_for_idle,
	                "scheduled", &is_scheduled, "trusted", &is_trusted, "ended", &has_ended,
	                "copies", &copies) < 0 ||
	    !json_is_object(params) || json_object_get(params, "wait") ||
	    (copies && !are_copies(copies)))
		return NULL;
	char *folder = bytes_unescape(escaped);
	struct record *record = record_create(method, json_incref(params), folder);
	free(folder);
	if (record) {
		record->copies = json_incref(copies);
		record->user = (uid_t)user;
		record->is_scheduled = is_scheduled;
		record->is_trusted = is_trusted;
		record->is_for_idle = is_for_idle;
		record->has_ended = has_ended;
	}
	return record;
}
