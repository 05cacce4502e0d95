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

static void visit_requests(const struct binding *binding, const json_t *json, file_visitor *visit,
                           void *data)
{
	for (size_t i = 0; i < json_array_size(json); i++)
		visit_requests(binding, json_array_get(json, i), visit, data);
	if (!json_is_object(json))
		return;
	const char *method = json_string_value(json_object_get(json, "method"));
	const json_t *params = json_object_get(json, "params");
	const char *file = json_string_value(json_object_get(params, "file"));
	bool is_sound = strcmp(method, "play") == 0;
	bool is_playlist = strcmp(method, "playlist") == 0;
	if (strcmp(method, "batch") == 0) {
		visit_requests(binding, json_object_get(params, "requests"), visit, data);
	} else if (file && (is_sound || is_playlist || strcmp(method, "show") == 0 ||
	                    strcmp(method, "push") == 0 || strcmp(method, "overlay") == 0 ||
	                    strcmp(method, "load") == 0)) {
		char *name = bytes_unescape(file);
		char *path =
			name[0] == '/' ? xstrdup(name) : xasprintf("%s/%s", binding->folder, name);
		visit(data,
		      is_sound      ? ASSET_SOUND
		      : is_playlist ? ASSET_LISTING
		                    : ASSET_DOCUMENT,
		      path);
		free(path);
		free(name);
	}
}

void binding_visit_files(const struct binding *binding, file_visitor *visit, void *data)
{
	const char *trigger;
	json_t *requests;
	if (binding && !binding->by_trigger)
		visit_requests(binding, binding->json, visit, data);
	json_object_foreach(binding ? binding->by_trigger : NULL, trigger, requests)
		visit_requests(binding, requests, visit, data);
}

struct preload {
	struct file_set *files;
	struct binding *binding;
};

/* So that the first press sounds as soon as any other. A bad file is reported when it is played. */
static void preload_sound(void *data, enum asset_kind kind, const char *path)
{
	struct preload *preload = data;
	struct resource *sound = NULL;
	if (kind == ASSET_SOUND)
		file_set_get(preload->files, &(struct asset_query){ .kind = kind, .path = path },
		             &sound, &(struct error){ 0 });
	/* A long one has no samples, and would only keep its file open. */
	if (sound && sound->bytes)
		*array_push(&preload->binding->sounds) = resource_ref(sound);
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
	if (binding->folder)
		binding_visit_files(binding, preload_sound, &(struct preload){ files, binding });
	return true;
}

void bindings_visit_files(const struct object *object, file_visitor *visit, void *data)
{
	struct resource *binding = NULL;
	if (object->type == &stage_type)
		binding = ((const struct stage *)object)->on;
	else if (object->type->kind == OBJECT_NODE)
		binding = ((const struct node *)object)->on_tap;
	binding_visit_files(binding_from_resource(binding), visit, data);
	list_for_each(struct object, child, &object->children, link)
		bindings_visit_files(child, visit, data);
}
