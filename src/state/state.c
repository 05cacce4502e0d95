#include "state/state.h"

#include <string.h>

#include "asset/access/regular_file.h"
#include "base/log.h"
#include "base/path.h"
#include "controls/controls.h"
#include "draw/hash.h"
#include "scene/core/variables.h"
#include "server/value.h"
#include "shell/builtin_stage.h"
#include "state/crashes.h"
#include "state/restore.h"
#include "state/saver.h"

/* One picture after another, this close, is somebody scrolling through them. */
#define SCROLLING_TIME (300 * NS_PER_MS)
/* A private folder is copied again when its names change, and for replaced files this often. */
#define FOLDER_COPY_PERIOD (300 * NS_PER_SECOND)

struct state {
	struct server *server;
	struct state_settings settings;
	struct list records; /* oldest first */
	json_t *outputs;     /* by name: its `stage` setting and `has_shown`, even if it is gone */
	json_t *schedule;    /* its `file` setting */
	uint64_t variables_version, rule_serial;
	bool has_new_stage;
	sd_event_source *surveyor;
	struct saver saver; /* with no store if nothing is kept */
	struct restore restore;
};

static struct scheduler *scheduler_of(const struct state *state)
{
	return &state->server->controls->scheduler;
}

static void note(struct state *state, enum change change)
{
	if (state->saver.store)
		saver_note(&state->saver, change);
}

static void drop(struct state *state, struct record *record)
{
	record_destroy(record);
	note(state, CHANGE_REQUEST);
}

static void drop_all(struct state *state)
{
	list_for_each_safe(struct record, record, &state->records, link)
		record_destroy(record);
}

/* NULL for a record of no screen, or of one that the settings no longer have. */
static struct shell *shell_of_record(const struct state *state, const struct record *record)
{
	shell_for_each(shell, state->server->shells)
		if (strcmp(screen_name(shell->screen), record_text(record, "output")) == 0)
			return shell;
	return NULL;
}

static json_t *output_of(const struct state *state, const struct shell *shell)
{
	const char *name = screen_name(shell->screen);
	if (!json_is_object(json_object_get(state->outputs, name)))
		json_object_set_new(state->outputs, name, json_object());
	return json_object_get(state->outputs, name);
}

bool state_has_shown(const struct state *state, const struct shell *shell)
{
	return json_is_true(json_object_get(output_of(state, shell), "has_shown"));
}

static void mark_shown(struct state *state, const struct shell *shell)
{
	if (state_has_shown(state, shell))
		return;
	json_object_set_new(output_of(state, shell), "has_shown", json_true());
	note(state, CHANGE_REQUEST);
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

/* Keeping */

static struct record *add_record(struct state *state, struct transaction *transaction,
                                 const char *method, json_t *params)
{
	struct file_access *access = file_set_access(&transaction->files);
	struct record *record = record_create(method, params, file_access_folder(access));
	record->is_trusted = transaction->is_trusted;
	record->is_scheduled = transaction->is_scheduled;
	record->user = file_access_user(access);
	record->made_at = monotonic_now();
	if (file_access_has_clients_rights(access)) {
		record->access = file_access_ref(access);
		record->copy_state = COPY_DUE;
	}
	list_append(&state->records, &record->link);
	return record;
}

static struct record *find_replaced(const struct state *state, const struct record *record)
{
	record_for_each(old, &state->records)
		if (old != record && record_replaces(record, old))
			return old;
	return NULL;
}

static void replace(struct state *state, struct record *old, struct record *record)
{
	if (record->access && record->made_at - old->made_at < SCROLLING_TIME)
		saver_postpone(&state->saver, SCROLLING_TIME);
	list_remove(&record->link);
	list_insert_after(&old->link, &record->link);
	record_destroy(old);
}

void state_keep(struct call *call, const char *method, json_t *params)
{
	struct state *state = call->server->state;
	struct transaction *transaction = call->transaction;
	if (!state->saver.store || restore_record_of(transaction))
		return;
	struct record *record = add_record(state, transaction, method, json_copy(params));
	if (record->part != PART_SCHEDULE)
		json_object_set_new(record->params, "output",
		                    json_string(screen_name(transaction->screen)));
	record->is_for_idle = !call->request && !transaction->is_first && !record->is_scheduled &&
	                      state->server->controls->idle.is_idle;
	if (call->request && record->part == PART_SHOWN)
		crashes_forgive();

	struct record *old = find_replaced(state, record);
	/* A rule's power is switched again at a restart. Only a new rule undoes a client's. */
	bool is_rules_power = record->part == PART_POWER && record->is_scheduled;
	/* Of a setting, only a playlist's place is kept, and not over what awaits its file. */
	if ((transaction->is_first && (old || strcmp(method, "playlist") != 0)) ||
	    (is_rules_power && scheduler_of(state)->run.is_resumed)) {
		record_destroy(record);
		return;
	}
	if (old)
		replace(state, old, record);
	if (is_rules_power)
		record_destroy(record);
	note(state, CHANGE_REQUEST);
}

void state_drop_overlay(struct call *call, const char *name)
{
	struct state *state = call->server->state;
	list_for_each_safe(struct record, record, &state->records, link)
		if (record->part == PART_OVERLAY && !restore_record_of(call->transaction) &&
		    strcmp(record_text(record, "name"), name) == 0 &&
		    shell_of_record(state, record) == shell_for(call->transaction))
			drop(state, record);
}

void state_keep_stage(struct call *call, json_t *params, struct stage *stage)
{
	struct state *state = call->server->state;
	if (!state->saver.store)
		return;
	struct record *record = restore_record_of(call->transaction);
	if (!record) {
		record = add_record(
			state, call->transaction, "load",
			json_pack("{sO ss sO*}", "file", json_object_get(params, "file"), "name",
		                  stage->object.name, "watch", json_object_get(params, "watch")));
		state->has_new_stage = true;
	}
	object_unref((struct object *)record->stage);
	record->stage = object_ref(&stage->object);
}

static void handle_reloaded(struct server *server, struct stage *stage)
{
	struct state *state = server->state;
	record_for_each(record, &state->records) {
		if (stage && record->stage &&
		    strcmp(record->stage->object.name, stage->object.name) == 0) {
			object_ref(&stage->object);
			object_unref(&record->stage->object);
			record->stage = stage;
		}
		if (record->access && file_access_client(record->access)) {
			record->copy_state = COPY_DUE;
			note(state, CHANGE_PLACE);
		}
	}
}

/* Surveying: what changes with no request, or in one that may yet be undone */

static bool is_on_screen(const struct state *state, const struct stage *stage)
{
	screen_for_each(screen, state->server->screens)
		if (stage && stack_has(screen_stack(screen), stage))
			return true;
	return false;
}

static void settle_new_stages(struct state *state)
{
	size_t count = 0;
	record_for_each(record, &state->records)
		count += record->part == PART_STAGE;
	list_for_each_safe(struct record, record, &state->records, link) {
		if (record->part != PART_STAGE)
			continue;
		bool is_replaced = !record->stage && scene_find(state->server->scene,
		                                                record_text(record, "name"), NULL);
		if (is_replaced ||
		    (count > MAX_KEPT_STAGES && !is_on_screen(state, record->stage))) {
			record_destroy(record);
			count--;
		}
	}
	state->has_new_stage = false;
	note(state, CHANGE_REQUEST);
}

static void survey_folder(struct record *record, const struct listing *names)
{
	uint64_t listing = names ? names->digest : record->listing;
	int64_t now = monotonic_now();
	bool has_changed = record->listing && listing != record->listing;
	record->listing = listing;
	if (record->access && (has_changed || now - record->made_at > FOLDER_COPY_PERIOD)) {
		record->made_at = now;
		record->copy_state = COPY_DUE;
	}
}

static void survey_playlist(struct state *state, struct record *record,
                            const struct playlist *playlist)
{
	if (!playlist) {
		if (!record->has_ended)
			note(state, CHANGE_REQUEST);
		record->has_ended = true;
		return;
	}
	const struct folder *folder = playlist->playing.folder;
	const char *name = folder && playlist->place.name ? playlist->place.name : "";
	uint64_t place = hash_bytes(playlist->playing.index + 1, name, strlen(name));
	if (place == record->place || playlist->blank_shows)
		return;
	record->place = place;
	record_set_param(record, "start", playlist_place(playlist));
	if (folder)
		survey_folder(record, playlist->items.count == 1 ? folder->listing : NULL);
	note(state, CHANGE_PLACE);
}

static bool is_undone(const struct record *record, const struct shell *shell)
{
	if (record->part == PART_POWER)
		return !shell->is_off && strcmp(record_text(record, "state"), "off") == 0;
	if (record->part != PART_OVERLAY)
		return false;
	size_t place = shell_find_overlay(shell, record_text(record, "name"));
	return place == STACK_PLACES || !shell->stack.stages[place];
}

static void survey_record(struct state *state, struct record *record)
{
	if (record->part == PART_STAGE) {
		if (record->stage && !record->stage->object.parent && !record->replay)
			drop(state, record);
		return;
	}
	const struct shell *shell =
		record->replay_state == REPLAY_DONE ? shell_of_record(state, record) : NULL;
	if (shell && record->is_for_idle && !state->server->controls->idle.is_idle) {
		record->is_for_idle = false;
		note(state, CHANGE_PLACE);
	}
	if (shell && strcmp(record->method, "playlist") == 0)
		survey_playlist(state, record, shell->playlist);
	else if (shell && is_undone(record, shell))
		drop(state, record);
}

static void survey(struct state *state)
{
	shell_for_each(shell, state->server->shells) {
		const struct stage *top = stack_top(&shell->stack);
		if ((top && !stage_is_builtin(top)) || stack_has_overlays(&shell->stack))
			mark_shown(state, shell);
	}
	list_for_each_safe(struct record, record, &state->records, link)
		survey_record(state, record);
	if (state->has_new_stage)
		settle_new_stages(state);
	uint64_t version = variables_of(state->server->scene->root)->version;
	if (version != state->variables_version)
		note(state, CHANGE_VARIABLE);
	state->variables_version = version;
	if (!state->saver.store)
		return;
	const struct schedule_run *run = &scheduler_of(state)->run;
	uint64_t serial = schedule_run_is_done(run) ? run->serial : 0;
	if (serial != state->rule_serial)
		note(state, CHANGE_REQUEST);
	state->rule_serial = serial;
}

static int handle_post(sd_event_source *source, void *data)
{
	struct state *state = data;
	survey(state);
	if (state->restore.server)
		restore_advance(&state->restore);
	return 0;
}

static json_t *describe(struct saver *saver)
{
	struct state *state = CONTAINER_OF(saver, struct state, saver);
	survey(state);
	json_t *requests = json_array();
	record_for_each(record, &state->records)
		json_array_append_new(requests, record_to_json(record));
	return json_pack("{si so so* so so so}", "version", STATE_VERSION, "schedule",
	                 json_deep_copy(state->schedule), "rule",
	                 scheduler_mark(scheduler_of(state)), "outputs",
	                 json_deep_copy(state->outputs), "vars", call_vars(state->server, NULL),
	                 "requests", requests);
}

/* Starting */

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
			mark_shown(state, shell);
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
			mark_shown(state, shell);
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
		!settings->has_fault && note_setting(output_of(state, shell), "stage",
	                                             settings->first_stage(settings->data, shell));
	settings->show_first(settings->data, shell, false);
	list_for_each_safe(struct record, record, &state->records, link) {
		if (shell_of_record(state, record) != shell || tells_fault)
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

static void fall_back(struct restore *restore, struct screen *screen)
{
	struct state *state = CONTAINER_OF(restore, struct state, restore);
	state->settings.show_first(state->settings.data, shell_of(state->server->shells, screen),
	                           false);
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
	state->restore =
		(struct restore){ server, &state->records, store_copies_folder(state->saver.store),
		                  .failed = fall_back };
	restore_start(&state->restore);
}

void state_stop(struct state *state)
{
	if (state->saver.store)
		saver_stop(&state->saver);
	else
		sd_event_exit(state->server->loop, 0);
}

void state_reset(struct state *state, struct transaction *transaction)
{
	struct server *server = state->server;
	survey(state);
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
	note(state, CHANGE_REQUEST);
}

struct state *state_create(struct server *server, const struct state_settings *settings)
{
	struct state *state = xcalloc(1, sizeof(*state));
	*state = (struct state){ .server = server,
		                 .settings = *settings,
		                 .outputs = json_object(),
		                 .schedule = json_object() };
	list_init(&state->records);
	if (sd_event_add_post(server->loop, &state->surveyor, handle_post, state) < 0)
		abort(); /* out of memory */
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
	json_decref(state->schedule);
	json_decref(state->outputs);
	free(state);
}
