/* Makes records of the requests that have taken effect. */
#include <string.h>

#include "server/value.h"
#include "state/crashes.h"
#include "state/state_types.h"

/* One picture after another, this close, is somebody scrolling through them. */
#define SCROLLING_TIME (300 * NS_PER_MS)

void state_note(struct state *state, enum change change)
{
	if (state->saver.store)
		saver_note(&state->saver, change);
}

bool state_keeps_stage(const struct state *state, const struct stage *stage)
{
	record_for_each(record, &state->records)
		if (record->stage == stage)
			return true;
	return false;
}

void state_drop(struct state *state, struct record *record)
{
	record_destroy(record);
	state_note(state, CHANGE_REQUEST);
}

void state_recopy(struct state *state, const struct file_client *client)
{
	record_for_each(record, &state->records) {
		struct file_client *own =
			record->access ? file_access_client(record->access) : NULL;
		if (own && (!client || own == client)) {
			record->copy_state = COPY_DUE;
			state_note(state, CHANGE_PLACE);
		}
	}
}

/* With no `access`, it gets the transaction's. */
static struct record *add_record(struct state *state, struct transaction *transaction,
                                 struct file_access *access, const char *method, json_t *params)
{
	access = access ? access : file_set_access(&transaction->files);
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
	struct record *record = add_record(state, transaction, NULL, method, json_copy(params));
	if (record->part != PART_SCHEDULE)
		json_object_set_new(record->params, "output",
		                    json_string(screen_name(transaction->screen)));
	record->is_for_idle = !call->request && !transaction->is_first && !record->is_scheduled &&
	                      state->server->controls->idle.is_idle;
	if (call->request && record->part == PART_SHOWN)
		crashes_forgive();
	if (transaction->is_first && record->part == PART_OVERLAY)
		json_object_set(state_output(state, shell_for(transaction)), "overlay",
		                json_object_get(params, "name"));

	struct record *old = find_replaced(state, record);
	/* A rule's power is switched again at a restart. Only a new rule undoes a client's. */
	bool is_rules_power = record->part == PART_POWER && record->is_scheduled;
	/* A client that only repeats the rule must not keep the screen off after it. */
	const struct shell *shell = shell_for(transaction);
	bool repeats_rule = record->part == PART_POWER && shell->is_off && shell->darkened_by;
	/* Of a setting, only a playlist's place is kept, and not over what awaits its file. */
	if ((transaction->is_first && (old || strcmp(method, "playlist") != 0)) ||
	    (is_rules_power && scheduler_of(state)->run.is_resumed)) {
		record_destroy(record);
		return;
	}
	if (old)
		replace(state, old, record);
	if (is_rules_power || repeats_rule)
		record_destroy(record);
	state_note(state, CHANGE_REQUEST);
}

void state_drop_overlay(struct call *call, const char *name)
{
	struct state *state = call->server->state;
	const struct shell *shell = shell_for(call->transaction);
	if (restore_record_of(call->transaction))
		return;
	list_for_each_safe(struct record, record, &state->records, link)
		if (record->part == PART_OVERLAY &&
		    strcmp(record_text(record, "name"), name) == 0 &&
		    record_shell(record, state->server) == shell)
			state_drop(state, record);

	/* The settings would bring theirs back. */
	json_t *params = json_pack("{ss sb}", "name", name, "remove", true);
	if (json_equal(json_object_get(params, "name"),
	               json_object_get(state_output(state, shell), "overlay")))
		state_keep(call, "overlay", params);
	json_decref(params);
}

void state_keep_stage(struct call *call, json_t *params, struct stage *stage)
{
	struct state *state = call->server->state;
	if (!state->saver.store)
		return;
	struct record *record = restore_record_of(call->transaction);
	if (!record) {
		record = add_record(
			state, call->transaction, NULL, "load",
			json_pack("{sO ss sO*}", "file", json_object_get(params, "file"), "name",
		                  stage->object.name, "watch", json_object_get(params, "watch")));
		state->has_new_stage = true;
	}
	record_set_stage(record, stage);
}

void state_keep_named_stage(struct call *call, struct stage *stage, struct file_access *access)
{
	struct state *state = call->server->state;
	/* A copy of the settings' own would outlive an edit of them. */
	if (!state->saver.store || restore_record_of(call->transaction) || !stage->file ||
	    stage->is_setting || state_keeps_stage(state, stage))
		return;
	struct record *record = add_record(state, call->transaction, access, "load",
	                                   json_pack("{so ss}", "file", path_to_json(stage->file),
	                                             "name", stage->object.name));
	record->is_trusted = stage->is_trusted;
	record_set_stage(record, stage);
	state->has_new_stage = true;
}
