#include "builder/binding.h"

#include <ctype.h>
#include <string.h>

#include "base/byte_escape.h"
#include "base/suggest.h"
#include "builder/source.h"
#include "input/names.h"
#include "scene/core/node.h"

static const char *const other_triggers[] = { "tap", "idle", "wake", NULL };

static const char *find_name(const char *const *names, const char *name,
                             struct suggestion *suggestion)
{
	for (; *names; names++) {
		if (strcasecmp(*names, name) == 0)
			return *names;
		suggestion_offer(suggestion, *names);
	}
	return NULL;
}

static char *spell_player_button(int player, const char *name, struct error *error)
{
	int button;
	if (player < 1 || player > INPUT_PLAYERS)
		error_format(error, "the players are p1 to p%d, not p%d", INPUT_PLAYERS, player);
	else if (input_button_from_name(name, &button, error))
		return xasprintf("p%d.%s", player, input_button_names[button]);
	return NULL;
}

char *trigger_spell(const char *name, struct error *error)
{
	if (strncasecmp(name, "key.", 4) == 0) {
		int key;
		return input_key_from_name(name + 4, &key, error)
		               ? xasprintf("key.%s", input_key_name(key))
		               : NULL;
	}
	if (tolower((unsigned char)name[0]) == 'p' && isdigit((unsigned char)name[1]) &&
	    name[2] == '.')
		return spell_player_button(name[1] - '0', name + 3, error);

	struct suggestion suggestion = { .typed = name };
	const char *known = find_name(other_triggers, name, &suggestion);
	known = known ? known : find_name(input_button_names, name, &suggestion);
	if (known)
		return xstrdup(known);
	error_format(error, "no trigger \"%s\"", name);
	if (!suggestion_append(&suggestion, error))
		error_format(error,
		             "%s; use tap, idle, wake, a button as in start or p2.start, or a key "
		             "as in key.esc",
		             error->message);
	return NULL;
}

bool binding_prepare(struct transaction *transaction, const struct property *property,
                     struct binding *binding)
{
	if (!binding || !binding_check(transaction->server, property, binding, &transaction->error))
		return !binding;
	struct file_set *files = &transaction->files;
	struct file_access *access = file_set_lasting_access(files);
	binding->access = access ? file_access_ref(access) : NULL;
	binding->folder = file_set_settle(files, transaction->source ? transaction->source->folder
	                                                             : files->folder);
	binding->is_trusted = transaction->is_trusted;
	return true;
}

static void visit_requests(const struct binding *binding, const json_t *json,
                           void (*visit)(void *data, const char *path), void *data)
{
	for (size_t i = 0; i < json_array_size(json); i++)
		visit_requests(binding, json_array_get(json, i), visit, data);
	if (!json_is_object(json))
		return;
	const char *method = json_string_value(json_object_get(json, "method"));
	const json_t *params = json_object_get(json, "params");
	const char *file = json_string_value(json_object_get(params, "file"));
	if (strcmp(method, "batch") == 0) {
		visit_requests(binding, json_object_get(params, "requests"), visit, data);
	} else if (file && (strcmp(method, "show") == 0 || strcmp(method, "push") == 0 ||
	                    strcmp(method, "load") == 0)) {
		char *name = bytes_unescape(file);
		char *path =
			name[0] == '/' ? xstrdup(name) : xasprintf("%s/%s", binding->folder, name);
		visit(data, path);
		free(path);
		free(name);
	}
}

void bindings_visit_files(const struct object *object, void (*visit)(void *data, const char *path),
                          void *data)
{
	if (object->type == &stage_type) {
		const struct binding *on =
			binding_from_resource(((const struct stage *)object)->on);
		const char *trigger;
		json_t *requests;
		json_object_foreach(on ? on->json : NULL, trigger, requests)
			visit_requests(on, requests, visit, data);
	} else if (object->type->kind == OBJECT_NODE) {
		const struct binding *on_tap =
			binding_from_resource(((const struct node *)object)->on_tap);
		if (on_tap)
			visit_requests(on_tap, on_tap->json, visit, data);
	}
	list_for_each(struct object, child, &object->children, link)
		bindings_visit_files(child, visit, data);
}
