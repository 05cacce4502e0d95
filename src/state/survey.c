/* Notices what changes with no request, or in one that may yet be undone. */
#include <string.h>

#include "base/timer.h"
#include "draw/hash.h"
#include "scene/core/variables.h"
#include "shell/builtin_stage.h"
#include "state/state_types.h"

/* A private folder is copied again when its names change, and for replaced files this often. */
#define FOLDER_COPY_PERIOD (300 * NS_PER_SECOND)
/* So many events, each this soon after the last, are a stream. */
#define STREAM_EVENTS 32
#define STREAM_GAP NS_PER_MS
#define STREAM_PAUSE (20 * NS_PER_MS)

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
	state_note(state, CHANGE_REQUEST);
}

/* The schedule or the menu that has led to a folder has copies of it too, for the next time. */
static void survey_folder(struct state *state, struct record *record, const struct listing *names)
{
	uint64_t listing = names ? names->digest : record->listing;
	int64_t now = monotonic_now();
	bool has_changed = !record->place || listing != record->listing;
	record->listing = listing;
	struct file_client *client = record->access ? file_access_client(record->access) : NULL;
	if (client && (has_changed || now - record->made_at > FOLDER_COPY_PERIOD)) {
		record->made_at = now;
		state_recopy(state, client);
	}
}

static void survey_playlist(struct state *state, struct record *record, const struct shell *shell)
{
	const struct playlist *playlist = shell->playlist;
	if (!playlist && !record->has_ended) {
		/* It may have moved on since the last survey. */
		if (shell->last_place)
			record_set_param(record, "start", json_incref(shell->last_place));
		record->has_ended = true;
		state_note(state, CHANGE_REQUEST);
	}
	if (!playlist)
		return;
	const struct folder *folder = playlist->playing.folder;
	const char *name = folder && playlist->place.name ? playlist->place.name : "";
	uint64_t place = hash_bytes(playlist->playing.index + 1, name, strlen(name));
	if (place == record->place || playlist->blank_shows)
		return;
	if (folder)
		survey_folder(state, record, playlist->items.count == 1 ? folder->listing : NULL);
	record->place = place;
	record_set_param(record, "start", playlist_place(playlist));
	state_note(state, CHANGE_PLACE);
}

static bool is_undone(const struct record *record, const struct shell *shell)
{
	if (record->part == PART_POWER)
		return !shell->is_off && strcmp(record_text(record, "state"), "off") == 0;
	return record->part == PART_OVERLAY &&
	       !json_is_true(json_object_get(record->params, "remove")) &&
	       !shell_overlay(shell, record_text(record, "name"));
}

/* A save, a push, an overlay or a playlist may have built it again from the same file. */
static void follow_stage(struct state *state, struct record *record)
{
	struct stage *old = record->stage;
	struct stage *stage =
		(struct stage *)scene_find(state->server->scene, old->object.name, NULL);
	if (stage && stage->file && strcmp(stage->file, old->file) == 0 &&
	    !state_keeps_stage(state, stage))
		record_set_stage(record, stage);
	else
		state_drop(state, record);
}

static void survey_record(struct state *state, struct record *record)
{
	if (record->part == PART_STAGE) {
		if (record->stage && !record->stage->object.parent && !record->replay)
			follow_stage(state, record);
		else if (!record->stage && record->replay_state == REPLAY_DONE)
			state_drop(state, record); /* it gave way to another of its name */
		return;
	}
	const struct shell *shell =
		record->replay_state == REPLAY_DONE ? record_shell(record, state->server) : NULL;
	if (shell && record->is_for_idle && !state->server->controls->idle.is_idle) {
		record->is_for_idle = false;
		state_note(state, CHANGE_PLACE);
	}
	if (shell && strcmp(record->method, "playlist") == 0)
		survey_playlist(state, record, shell);
	else if (shell && is_undone(record, shell))
		state_drop(state, record);
}

void state_survey(struct state *state)
{
	shell_for_each(shell, state->server->shells) {
		const struct stage *top = stack_top(&shell->stack);
		if ((top && !stage_is_builtin(top)) || stack_has_overlays(&shell->stack))
			state_mark_shown(state, shell);
	}
	list_for_each_safe(struct record, record, &state->records, link)
		survey_record(state, record);
	if (state->has_new_stage)
		settle_new_stages(state);
	uint64_t version = variables_of(state->server->scene->root)->edits;
	if (version != state->variables_version)
		state_note(state, CHANGE_VARIABLE);
	state->variables_version = version;
	if (!state->saver.store)
		return;
	const struct schedule_run *run = &scheduler_of(state)->run;
	uint64_t serial = schedule_run_is_done(run) ? run->serial : 0;
	if (serial != state->rule_serial)
		state_note(state, CHANGE_REQUEST);
	state->rule_serial = serial;
}

static bool has_work(const struct state *state)
{
	shell_for_each(shell, state->server->shells)
		if (!state_has_shown(state, shell))
			return true;
	return state->saver.store;
}

static int handle_post(sd_event_source *source, void *data)
{
	struct state *state = data;
	state_survey(state);
	if (state->restore.server)
		restore_advance(&state->restore);

	/* This costs a turn of the loop, which a stream of requests would feel. */
	int64_t now = monotonic_now();
	state->close_surveys = now - state->surveyed_at < STREAM_GAP ? state->close_surveys + 1 : 0;
	state->surveyed_at = now;
	bool pauses = state->close_surveys >= STREAM_EVENTS && !state->restore.is_first_round;
	if (pauses)
		start_timer(state->survey_timer, STREAM_PAUSE);
	return sd_event_source_set_enabled(state->surveyor,
	                                   has_work(state) && !pauses ? SD_EVENT_ON : SD_EVENT_OFF);
}

void state_survey_soon(struct state *state)
{
	sd_event_source_set_enabled(state->surveyor, SD_EVENT_ON);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *state)
{
	return handle_post(timer, state);
}

void state_start_surveying(struct state *state)
{
	state->survey_timer = add_timer(state->server->loop, handle_timer, state);
	if (sd_event_add_post(state->server->loop, &state->surveyor, handle_post, state) < 0)
		abort(); /* out of memory */
}
