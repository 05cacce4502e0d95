#include "state/restore.h"

#include <string.h>

#include "base/log.h"
#include "base/loop.h"
#include "base/timer.h"
#include "controls/controls.h"
#include "server/session.h"
#include "shell/shell.h"
#include "state/crashes.h"

#define LONGEST_HOLD (3 * NS_PER_SECOND)
#define LONGEST_WAIT (20 * NS_PER_SECOND) /* after that, of one request for another */
#define LONGEST_RETRY_DELAY (30 * NS_PER_SECOND)

struct replay {
	struct transaction transaction; /* first, since the record frees it */
	struct record *record;
};

static bool run_replay(struct transaction *transaction)
{
	struct record *record = ((struct replay *)transaction)->record;
	const char *name = record_text(record, "name");
	/* It gives way to a stage that a client has made meanwhile, or an edited setting. */
	if (record->part == PART_STAGE &&
	    (record->has_failed || record->restore->has_new_first_stage) &&
	    scene_find(transaction->scene, name, NULL))
		return true;
	const struct method *method =
		method_find(transaction->server, record->method, &transaction->error);
	return method && method_call(method, transaction, NULL, record->params, NULL);
}

struct record *restore_record_of(const struct transaction *transaction)
{
	return transaction->run == run_replay ? ((const struct replay *)transaction)->record : NULL;
}

static bool may_name(const struct record *record, const struct record *stage, bool in_items)
{
	return stage->part == PART_STAGE && record->part != PART_STAGE &&
	       ((in_items &&
	         (record->part == PART_SCHEDULE || strcmp(record->method, "playlist") == 0)) ||
	        strcmp(record_text(record, "stage"), record_text(stage, "name")) == 0);
}

static bool awaits_file(const struct record *record, bool in_items)
{
	record_for_each(other, record->restore->records)
		if (other->lacks_file && (other == record || may_name(record, other, in_items)))
			return true;
	return false;
}

static void note_failure(struct record *record, const struct transaction *transaction)
{
	struct restore *restore = record->restore;
	if (record->lacks_file)
		start_timer(restore->retry_timer, restore->retry_delay);
	if (record->has_failed)
		return;
	record->has_failed = true;
	if (record->lacks_file)
		log_error("cannot restore a \"%s\" for now: %s", record->method,
		          transaction->error.message);
	else
		log_info("not restoring a \"%s\": %s", record->method, transaction->error.message);
	restore->awaits_setting |= record->part == PART_SCHEDULE;
	/* Last, since what shows instead may replace the record. */
	if (record->part == PART_SHOWN)
		restore->failed(restore, transaction->screen, awaits_file(record, false));
}

static void try_replay(struct transaction *transaction)
{
	struct record *record = restore_record_of(transaction);
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome == TRY_WAITING)
		return;
	record->replay = NULL;
	record->lacks_file = outcome == TRY_ROLLED_BACK && transaction->files.failures;
	record->replay_state = outcome == TRY_COMMITTED ? REPLAY_DONE : REPLAY_FAILED;
	if (outcome == TRY_COMMITTED && record->has_ended)
		shell_stop_playlist(shell_for(transaction));
	/* Or the next touch would not be a `wake`, which is to undo this. */
	if (outcome == TRY_COMMITTED && record->is_for_idle)
		transaction->server->controls->idle.is_idle = true;
	if (outcome == TRY_ROLLED_BACK)
		note_failure(record, transaction);
	transaction_finish(transaction);
	free(transaction);
}

static void handle_ready(struct transaction *transaction)
{
	struct restore *restore = restore_record_of(transaction)->restore;
	try_replay(transaction);
	restore_advance(restore);
}

static void start_replay(struct restore *restore, struct record *record)
{
	struct replay *replay = xcalloc(1, sizeof(*replay));
	struct transaction *transaction = record->replay = &replay->transaction;
	replay->record = record;
	record->replay_state = REPLAY_RUNNING;
	transaction_init(transaction, restore->server, run_replay, handle_ready);
	transaction->serial = record->serial;
	transaction->is_trusted = record->is_trusted;
	file_set_reset(&transaction->files, file_access_create(record->folder));
	file_access_use_copies(transaction->files.access, restore->copies_folder, record->copies);
	file_access_set_user(transaction->files.access, record->user);
	try_replay(transaction);
}

static bool is_pending(const struct record *record)
{
	return record->replay_state == REPLAY_DUE || record->replay_state == REPLAY_RUNNING;
}

static bool has_pending(const struct restore *restore, enum part part)
{
	record_for_each(record, restore->records)
		if (record->part == part && is_pending(record))
			return true;
	return false;
}

/* Its rules may name any stage or overlay. */
static bool may_start_schedule(const struct restore *restore)
{
	return restore->is_impatient ||
	       !(has_pending(restore, PART_STAGE) || has_pending(restore, PART_OVERLAY));
}

static bool is_schedule_pending(const struct restore *restore)
{
	const struct server *server = restore->server;
	const struct scheduler *scheduler = &server->controls->scheduler;
	return !restore->is_impatient &&
	       ((restore->awaits_setting && scheduler->setting) || server->awaits_schedule ||
	        has_pending(restore, PART_SCHEDULE) || schedule_run_is_busy(&scheduler->run));
}

/* Stages come before what may name them, and overlays keep their order. */
static bool must_follow(const struct record *record, const struct record *other)
{
	bool is_patient = !record->restore->is_impatient;
	if (other->part == PART_OVERLAY)
		return is_patient && record->part == PART_OVERLAY && other->serial < record->serial;
	/* Or it would be chance whether a playlist rebuilds a removed stage in time to be shown. */
	if (other->part == PART_SHOWN && *record_text(other, "stage"))
		return is_patient && strcmp(record->method, "playlist") == 0;
	return may_name(record, other, is_patient);
}

static bool may_start(const struct restore *restore, const struct record *record)
{
	if (record->part == PART_SCHEDULE)
		return may_start_schedule(restore);
	/* The settings' overlay lies lowest, and an edited setting's stage keeps its name. */
	bool follows_settings = record->part == PART_OVERLAY ||
	                        (record->part == PART_STAGE && restore->has_new_first_stage);
	if (follows_settings && restore->server->first_stages && !restore->is_impatient)
		return false;
	/* It may take their places, and yesterday's picture is not to show meanwhile. */
	if ((record->part == PART_SHOWN || record->part == PART_POWER) &&
	    is_schedule_pending(restore))
		return false;
	record_for_each(other, restore->records)
		if (is_pending(other) && must_follow(record, other))
			return false;
	return true;
}

/* Returns false if nothing can be started now. */
static bool start_next(struct restore *restore)
{
	if (restore->awaits_setting && may_start_schedule(restore)) {
		restore->awaits_setting = false;
		scheduler_reset(&restore->server->controls->scheduler);
		return true;
	}
	record_for_each(record, restore->records) {
		if (record->replay_state == REPLAY_DUE && may_start(restore, record)) {
			start_replay(restore, record);
			return true;
		}
	}
	return false;
}

static void release_clients(struct server *server)
{
	server->is_restoring = false;
	sessions_wake(server);
}

void restore_advance(struct restore *restore)
{
	while (start_next(restore))
		continue;
	if (!restore->is_first_round || is_schedule_pending(restore))
		return;
	record_for_each(record, restore->records)
		if (is_pending(record))
			return;
	restore->is_first_round = false;
	sd_event_source_set_enabled(restore->hold_timer, SD_EVENT_OFF);
	crashes_end_restore();
	release_clients(restore->server);
}

static int handle_hold_timer(sd_event_source *timer, uint64_t time, void *data)
{
	struct restore *restore = data;
	restore->is_impatient = !restore->server->is_restoring;
	if (!restore->is_impatient)
		start_timer(timer, LONGEST_WAIT);
	release_clients(restore->server);
	return 0;
}

static void retry(void *data)
{
	struct restore *restore = data;
	restore->retry_delay = MIN(2 * restore->retry_delay, LONGEST_RETRY_DELAY);
	/* One that named a program's stage must not show that once the program has built it. */
	record_for_each(record, restore->records)
		if (record->replay_state == REPLAY_FAILED && record->restore &&
		    awaits_file(record, true))
			record->replay_state = REPLAY_DUE;
	restore_advance(restore);
}

static int handle_retry_timer(sd_event_source *timer, uint64_t time, void *restore)
{
	loop_hand_off(retry, restore);
	return 0;
}

void restore_start(struct restore *restore)
{
	struct server *server = restore->server;
	restore->hold_timer = add_timer(server->loop, handle_hold_timer, restore);
	restore->retry_timer = add_timer(server->loop, handle_retry_timer, restore);
	restore->retry_delay = NS_PER_SECOND / 2;
	restore->is_first_round = server->is_restoring = true;
	if (!server->clock->manual)
		start_timer(restore->hold_timer, LONGEST_HOLD);
	restore->awaits_setting = true;
	/* What was shown comes first, so that whatever the schedule shows wins. */
	uint64_t first_serial = ++server->last_serial;
	record_for_each(record, restore->records) {
		record->restore = record->replay_state == REPLAY_DUE ? restore : NULL;
		record->serial = record->part == PART_SHOWN ? first_serial : ++server->last_serial;
		restore->awaits_setting &= !record->restore || record->part != PART_SCHEDULE;
	}
	restore_advance(restore);
}

void restore_finish(struct restore *restore)
{
	sd_event_source_disable_unref(restore->hold_timer);
	sd_event_source_disable_unref(restore->retry_timer);
}
