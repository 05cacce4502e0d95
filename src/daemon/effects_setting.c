#include "daemon/effects_setting.h"

#include <string.h>

#include "asset/formats/text.h"
#include "base/log.h"
#include "base/path.h"
#include "builder/builder.h"
#include "server/session.h"
#include "server/value.h"

struct effects_setting {
	struct transaction transaction;
	const char *value;
	char *folder;
	struct stage *stage; /* in no scene; it only holds the chain */
	struct file_watch *watch;
	bool has_tried, has_loaded, is_checked;
};

bool effects_setting_is_inline(const char *value)
{
	const struct object_type *type = object_type_find(value, &(struct error){ 0 });
	return type ? type->kind == OBJECT_EFFECT : *value == '[' || *value == '{';
}

/* A file is a shader of ours if it defines `effect`, and else RetroArch's. */
static json_t *effect_from_file(struct transaction *transaction, const char *path)
{
	struct resource *content;
	if (!transaction_load(transaction,
	                      &(struct asset_query){ .kind = ASSET_SHADER, .path = path },
	                      &content))
		return NULL;
	const char *text = content ? text_from_resource(content) : "";
	if (strstr(text, "vec4 effect") && !strstr(text, "VERTEX"))
		return json_pack("{ss so sb}", "type", "shader", "file", path_to_json(path),
		                 "output", 1);
	return json_pack("{ss so}", "type", "preset", "file", path_to_json(path));
}

static json_t *effects_from_text(const char *value, struct error *error)
{
	json_error_t fault;
	json_t *json = strchr("[{", *value) ? json_loads(value, 0, &fault)
	                                    : json_pack("{ss}", "type", value);
	if (!json)
		error_format(error, "%s", fault.text);
	return json;
}

static bool load(struct transaction *transaction)
{
	struct effects_setting *setting =
		CONTAINER_OF(transaction, struct effects_setting, transaction);
	bool is_inline = effects_setting_is_inline(setting->value);
	json_t *list = is_inline ? effects_from_text(setting->value, &transaction->error)
	                         : effect_from_file(transaction, setting->value);
	if (!list)
		return false;
	json_t *json = json_pack(json_is_array(list) ? "{so}" : "{s[o]}", "effects", list);
	struct build_source source = { .folder = setting->folder };
	transaction->source = is_inline ? &source : NULL;
	bool ok =
		build_set(transaction, &setting->stage->object, json, (struct property[]){ { 0 } });
	transaction->source = NULL;
	array_finish(&source.references);
	free(source.fault_key);
	json_decref(json);
	return ok;
}

static void try_loading(struct transaction *transaction)
{
	struct effects_setting *setting =
		CONTAINER_OF(transaction, struct effects_setting, transaction);
	struct server *server = transaction->server;
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome == TRY_WAITING)
		return;
	setting->has_loaded = outcome == TRY_COMMITTED;
	if (setting->has_loaded)
		screen_set_effects(transaction->screen, setting->stage);
	else
		error_add_context(&transaction->error, "the setting effects");
	if (setting->is_checked)
		sd_event_exit(server->loop, 0);
	else if (!setting->has_loaded)
		log_error("%s", transaction->error.message);
	if (!transaction_ignores_saves(transaction))
		file_set_watch(&transaction->files, 0, setting->watch);
	transaction_forget(transaction);
	server->first_stages -= !setting->has_tried;
	setting->has_tried = true;
	transactions_wake(&server->stage_seekers);
	sessions_wake(server);
}

static void handle_save(void *transaction)
{
	transaction_forget(transaction);
	try_loading(transaction);
}

struct effects_setting *effects_setting_create(struct server *server, struct screen *screen,
                                               const char *value, const char *owner)
{
	struct effects_setting *setting = xcalloc(1, sizeof(*setting));
	setting->value = value;
	setting->folder = path_beside(owner ? owner : "", "");
	setting->stage = stage_create(&stage_type, screen_name(screen), 1, 1);
	struct transaction *transaction = &setting->transaction;
	transaction_init(transaction, server, load, try_loading);
	file_set_reset(&transaction->files, file_access_create(""));
	transaction->screen = screen;
	transaction->is_trusted = true;
	setting->watch = file_watch_create(server->loop, server->loader, transaction->files.access,
	                                   handle_save, transaction);
	server->first_stages++;
	/* Its first try is from the loop too. */
	struct list group;
	list_init(&group);
	transaction_join(transaction, &group);
	transactions_wake_before_frames(&group);
	return setting;
}

bool effects_setting_check(struct effects_setting *setting, struct error *error)
{
	setting->is_checked = true;
	sd_event_loop(setting->transaction.server->loop);
	*error = setting->transaction.error;
	return setting->has_loaded;
}

void effects_setting_destroy(struct effects_setting *setting)
{
	if (!setting)
		return;
	transaction_finish(&setting->transaction);
	file_watch_destroy(setting->watch);
	object_unref(&setting->stage->object);
	free(setting->folder);
	free(setting);
}
