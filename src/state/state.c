/* What is saved, and how a start or a reset weighs it against the settings. */
#include "asset/access/regular_file.h"
#include "base/log.h"
#include "base/path.h"
#include "scene/core/variables.h"
#include "server/value.h"
#include "shell/builtin_stage.h"
#include "state/crashes.h"
#include "state/state_types.h"

static void drop_all(struct state *state)
{
	list_for_each_safe(struct record, record, &state->records, link)
		record_destroy(record);
}

json_t *state_output(const struct state *state, const struct shell *shell)
{
	const char *name = screen_name(shell->screen);
	if (!json_is_object(json_object_get(state->outputs, name)))
		json_object_set_new(state->outputs, name, json_object());
	return json_object_get(state->outputs, name);
}

bool state_has_shown(const struct state *state, const struct shell *shell)
{
	return json_is_true(json_object_get(state_output(state, shell), "has_shown"));
}

void state_mark_shown(struct state *state, const struct shell *shell)
{
	if (state_has_shown(state, shell))
		return;
	json_object_set_new(state_output(state, shell), "has_shown", json_true());
	state_note(state, CHANGE_REQUEST);
}

/* Sets those in `values`, which may be NULL, and gives them all. NULL if they are refused. */
static json_t *call_vars(struct server *server, json_t *values)
{
	struct transaction transaction;
	transaction_init(&transaction, server, NULL, NULL);
	json_t *all = NULL;
	bool ok = method_call(method_find(server, "vars", NULL), &transaction, NULL, values, &all);
	if (values)
		server_settle(server, ok);
	transaction_finish(&transaction);
	return all;
}

static json_t *describe(struct saver *saver)
{
	struct state *state = CONTAINER_OF(saver, struct state, saver);
	state_survey(state);
	json_t *requests = json_array();
	record_for_each(record, &state->records)
		json_array_append_new(requests, record_to_json(record));
	return json_pack("{si so so* so so so}", "version", STATE_VERSION, "schedule",
	                 json_deep_copy(state->schedule), "rule",
	                 scheduler_mark(scheduler_of(state)), "outputs",
	                 json_deep_copy(state->outputs), "vars", call_vars(state->server, NULL),
	                 "requests", requests);
}

static bool take_saved(struct state *state, json_t *saved)
{
	int version;
	json_t *outputs, *values, *requests, *request;
	if (json_unpack(saved, "{si so so so}", "version", &version, "outputs", &outputs, "vars",
	                &values, "requests", &requests) < 0 ||
	    version != STATE_VERSION || !json_is_object(outputs) || !json_is_object(values) ||
	    !json_is_array(requests))
		return false;
	size_t index;
	json_array_foreach(requests, index, request) {
		struct record *record = record_from_json(request);
		if (!record)
			return false;
		list_append(&state->records, &record->link);
	}
	json_t *all = call_vars(state->server, values);
	if (!all)
		return false;
	json_decref(all);
	json_object_update(state->outputs, outputs);
	json_object_update(state->schedule, json_object_get(saved, "schedule"));
	scheduler_of(state)->last_mark = json_incref(json_object_get(saved, "rule"));
	return true;
}

static void read_saved(struct state *state, struct store *store, json_t *saved)
{
	bool has_crashed = crashes_open(store_runtime_folder(store)) >= MAX_CRASHES;
	if (saved && !has_crashed && take_saved(state, saved))
		return;
	drop_all(state);
	if (!saved ||
	    (has_crashed ? store_set_aside(store, "crashed", "has crashed the daemon twice")
	                 : store_set_aside(store, "damaged", "is damaged")))
		crashes_forgive();
	shell_for_each(shell, state->server->shells)
		if (saved)
			state_mark_shown(state, shell);
}

static char *absolute_path(const char *path)
{
	struct file_access *here = file_access_create("");
	char *full = file_access_full_path(here, path), *clean = path_clean(full);
	file_access_unref(here);
	free(full);
	return clean;
}

/* Notes a setting in `owner`, and returns whether it has been edited since the last run. */
static bool note_setting(json_t *owner, const char *key, const char *path)
{
	char *absolute = path ? absolute_path(path) : NULL;
	json_t *value = path ? path_to_json(absolute) : json_null();
	free(absolute);
	json_t *old = json_object_get(owner, key);
	bool is_edited = old && !json_equal(old, value);
	json_object_set_new(owner, key, value);
	return is_edited;
}

static void open_folder(struct state *state)
{
	struct error error;
	json_t *saved;
	char *folder = absolute_path(state->settings.folder);
	char *copies = xasprintf("%s/copies", folder);
	regular_file_hide(copies);
	free(copies);
	struct store *store = store_open(folder, &saved, &error);
	free(folder);
	if (!store) {
		log_error("no state is restored or saved: %s", error.message);
		shell_for_each(shell, state->server->shells)
			state_mark_shown(state, shell);
		return;
	}
	read_saved(state, store, saved);
	json_decref(saved);
	state->saver =
		(struct saver){ state->server, store, &state->records, .describe = describe };
	saver_init(&state->saver);
}

static void show_black(struct shell *shell)
{
	struct stage *stage = black_stage_create(screen_area(shell->screen));
	shell->claim = ++shell->group->server->last_serial;
	shell_show(shell, stage, NULL, NULL);
	object_unref(&stage->object);
}

static void forget_rule(struct state *state)
{
	json_decref(scheduler_of(state)->last_mark);
	scheduler_of(state)->last_mark = NULL;
}

/* What an edited setting has replaced goes, with all that it has done. */
static void follow_schedule_setting(struct state *state)
{
	if (state->settings.has_fault ||
	    !note_setting(state->schedule, "file", scheduler_of(state)->setting))
		return;
	forget_rule(state);
	list_for_each_safe(struct record, record, &state->records, link)
		if (record->part == PART_SCHEDULE || record->is_scheduled)
			record_destroy(record);
}

/* Its first stage is loaded all the same, since clients and bindings may name that. */
static void start_shell(struct state *state, struct shell *shell)
{
	const struct state_settings *settings = &state->settings;
	bool tells_fault =
		settings->has_fault && shell->screen == screen_next(state->server->screens, NULL);
	bool is_edited =
		!settings->has_fault && note_setting(state_output(state, shell), "stage",
	                                             settings->first_stage(settings->data, shell));
	state->restore.has_new_first_stage |= is_edited;
	settings->show_first(settings->data, shell, false);
	list_for_each_safe(struct record, record, &state->records, link) {
		if (record_shell(record, state->server) != shell || tells_fault)
			continue;
		record->replay_state = REPLAY_DUE;
		if (record->part == PART_SHOWN && is_edited) {
			record_destroy(record);
			forget_rule(state);
		} else if (record->part == PART_SHOWN) {
			show_black(shell);
		}
	}
}

static void fall_back(struct restore *restore, struct screen *screen, bool may_come)
{
	struct state *state = CONTAINER_OF(restore, struct state, restore);
	state->settings.show_first(state->settings.data, shell_of(state->server->shells, screen),
	                           false);
	if (!may_come)
		scheduler_show_rule(scheduler_of(state));
}

void state_start(struct state *state)
{
	struct server *server = state->server;
	if (state->settings.folder)
		open_folder(state);
	follow_schedule_setting(state);
	record_for_each(record, &state->records)
		record->replay_state =
			record->part == PART_STAGE || (record->part == PART_SCHEDULE &&
		                                       !state->settings.has_fault)
				? REPLAY_DUE
				: REPLAY_FAILED;
	bool has_any =
		!list_is_empty(&state->records) || variables_of(server->scene->root)->by_name.count;
	if (has_any)
		crashes_begin_restore();
	shell_for_each(shell, server->shells)
		start_shell(state, shell);
	if (!has_any) {
		scheduler_reset(scheduler_of(state));
		return;
	}
	state->restore.server = server;
	state->restore.records = &state->records;
	state->restore.copies_folder = store_copies_folder(state->saver.store);
	state->restore.failed = fall_back;
	restore_start(&state->restore);
}

void state_stop(struct state *state)
{
	state_survey(state); /* which may find files to copy */
	if (state->saver.store)
		saver_stop(&state->saver);
	else
		sd_event_exit(state->server->loop, 0);
}

void state_reset(struct state *state, struct transaction *transaction)
{
	struct server *server = state->server;
	state_survey(state);
	drop_all(state);
	crashes_forgive();

	json_t *values = call_vars(server, NULL), *value;
	const char *name;
	json_object_foreach(values, name, value)
		json_object_set_new(values, name, json_null());
	json_decref(call_vars(server, values));
	json_decref(values);

	shell_for_each(shell, server->shells) {
		shell->claim = transaction->serial;
		transactions_wake(&shell->rivals);
		shell_remove_overlays(shell);
		shell_set_power(shell, true);
		state->settings.show_first(state->settings.data, shell, true);
	}
	forget_rule(state);
	state->restore.awaits_setting = false;
	scheduler_reset(scheduler_of(state));
	state_note(state, CHANGE_REQUEST);
}

static void handle_reloaded(struct server *server)
{
	state_recopy(server->state, NULL);
}

struct state *state_create(struct server *server, const struct state_settings *settings)
{
	struct state *state = xcalloc(1, sizeof(*state));
	*state = (struct state){ .server = server,
		                 .settings = *settings,
		                 .outputs = json_object(),
		                 .schedule = json_object() };
	list_init(&state->records);
	state_start_surveying(state);
	server->reloaded = handle_reloaded;
	server->copies_files = settings->folder;
	return state;
}

void state_destroy(struct state *state)
{
	if (!state)
		return;
	drop_all(state);
	restore_finish(&state->restore);
	crashes_close();
	saver_finish(&state->saver);
	sd_event_source_disable_unref(state->surveyor);
	sd_event_source_disable_unref(state->survey_timer);
	json_decref(state->schedule);
	json_decref(state->outputs);
	free(state);
}
