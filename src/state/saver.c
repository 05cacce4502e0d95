#include "state/saver.h"

#include <errno.h>
#include <string.h>

#include "base/log.h"
#include "base/timer.h"

#define SAVE_PERIOD (SAVE_PERIOD_SECONDS * NS_PER_SECOND)
#define SYNC_DELAY (500 * NS_PER_MS) /* so that the lines of a script share one write */
#define LEAST_REST (50 * NS_PER_MS)
#define REST_FACTOR 10 /* times as long as a write has taken, since a long state costs CPU time */
#define STOP_PATIENCE (10 * NS_PER_SECOND)

struct writing {
	struct task task;
	struct saver *saver; /* NULL once it has gone, and left this the store */
	struct store *store;
	json_t *state;
	bool syncs, is_last;
	unsigned payers; /* a bit for each kind of change whose turn it was */
	int64_t work;
	enum store_outcome outcome;
	struct error error;
};

static int64_t sync_due(const struct saver *saver)
{
	int64_t due = NEVER;
	for (int i = 0; i < CHANGE_KINDS; i++)
		due = MIN(due, saver->rations[i].due);
	return MAX(due, saver->retry_at);
}

static struct record *copying(const struct saver *saver)
{
	record_for_each(record, saver->records)
		if (record->copier)
			return record;
	return NULL;
}

static void schedule(struct saver *saver)
{
	int64_t due = MIN(sync_due(saver), saver->recopy_at);
	if (saver->has_changed)
		due = MIN(due, saver->rest_until);
	if (saver->deadline)
		due = 0;
	if (due == NEVER || saver->writing || copying(saver))
		sd_event_source_set_enabled(saver->timer, SD_EVENT_OFF);
	else
		start_timer(saver->timer, MAX(due - monotonic_now(), 0));
}

void saver_note(struct saver *saver, enum change change)
{
	struct ration *ration = &saver->rations[change];
	if (ration->due == NEVER)
		ration->due = MAX(monotonic_now() + SYNC_DELAY,
		                  ration->paid_until - (SAVE_BURST - 1) * SAVE_PERIOD);
	saver->has_changed = true;
	schedule(saver);
}

void saver_postpone(struct saver *saver, int64_t delay)
{
	saver->rest_until = monotonic_now() + delay;
}

static void complain(struct saver *saver, const struct error *error)
{
	/* A root is often read-only by choice. */
	bool is_read_only = strstr(error->message, strerror(EROFS));
	if (!saver->has_complained)
		log_line(is_read_only ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR,
		         "cannot save the state, so a restart may lose it: %s", error->message);
	saver->has_complained = true;
}

static void handle_copied(void *data, json_t *copies, const struct error *error)
{
	struct saver *saver = data;
	struct record *record = copying(saver);
	record->copier = NULL;
	/* What could not be asked for again stays as it was. */
	if (record->copies && (error || !file_access_client(record->access)))
		json_object_update_missing(copies, record->copies);
	bool has_changed = record->copies && !json_equal(copies, record->copies);
	json_decref(record->copies);
	record->copies = copies;

	if (error) {
		complain(saver, error);
		record->copy_state = COPY_FAILED;
		saver->recopy_at = monotonic_now() + SAVE_PERIOD;
	} else if (record->copy_state == COPY_DONE) {
		/* A shown picture is never read again, so its file server may end. */
		struct file_access *served = strcmp(record->method, "show") == 0
		                                     ? NULL
		                                     : file_access_renew_served(record->access);
		file_access_unref(record->access);
		record->access = served;
	}
	if (has_changed)
		saver_note(saver, CHANGE_REQUEST);
	schedule(saver);
}

static bool start_copying(struct saver *saver)
{
	record_for_each(record, saver->records) {
		if (record->copy_state != COPY_DUE)
			continue;
		record->copy_state = COPY_DONE;
		record->copier = copier_start(
			asset_loader_workers(saver->server->loader), record->access, record->params,
			store_copies_folder(saver->store), handle_copied, saver);
		return true;
	}
	return false;
}

static int64_t thread_time(void)
{
	struct timespec time;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void run_writing(struct task *task)
{
	struct writing *writing = CONTAINER_OF(task, struct writing, task);
	int64_t before = thread_time();
	writing->outcome =
		store_write(writing->store, writing->state, writing->syncs, &writing->error);
	writing->work = thread_time() - before;
}

static void account_for_sync(struct saver *saver, const struct writing *writing)
{
	int64_t now = monotonic_now();
	if (writing->outcome == STORE_FAILED) {
		complain(saver, &writing->error);
		saver->retry_delay = CLAMP(2 * saver->retry_delay, NS_PER_SECOND, SAVE_PERIOD);
		saver->retry_at = saver->rations[CHANGE_REQUEST].due = now + saver->retry_delay;
		return;
	}
	for (int i = 0; i < CHANGE_KINDS; i++) {
		struct ration *ration = &saver->rations[i];
		if (writing->outcome == STORE_SPARED || !(writing->payers & 1U << i))
			continue;
		ration->paid_until = MAX(ration->paid_until, now) + SAVE_PERIOD;
		ration->due = MAX(ration->due, ration->paid_until - (SAVE_BURST - 1) * SAVE_PERIOD);
	}
	if (saver->retry_delay && saver->recopy_at != NEVER)
		saver->recopy_at = now;
	saver->retry_delay = 0;
	if (saver->has_complained && saver->recopy_at == NEVER) {
		log_info("the state is saved again");
		saver->has_complained = false;
	}
}

static void finish_writing(struct task *task)
{
	struct writing *writing = CONTAINER_OF(task, struct writing, task);
	struct saver *saver = writing->saver;
	if (saver) {
		saver->writing = NULL;
		int64_t rest = MAX(LEAST_REST, REST_FACTOR * writing->work);
		saver->rest_until = MAX(saver->rest_until, monotonic_now() + rest);
		if (writing->syncs)
			account_for_sync(saver, writing);
		if (writing->is_last)
			sd_event_exit(saver->server->loop, 0);
		else
			schedule(saver);
	} else {
		store_close(writing->store);
	}
	json_decref(writing->state);
	free(writing);
}

static void start_writing(struct saver *saver, int64_t now)
{
	struct writing *writing = saver->writing = xcalloc(1, sizeof(*writing));
	*writing = (struct writing){
		.task = { .run = run_writing, .finish = finish_writing, .owner = saver },
		.saver = saver,
		.store = saver->store,
		.state = saver->describe(saver),
		.syncs = saver->deadline || sync_due(saver) <= now,
		.is_last = saver->deadline,
	};
	for (int i = 0; writing->syncs && i < CHANGE_KINDS; i++) {
		writing->payers |= (unsigned)(saver->rations[i].due <= now) << i;
		saver->rations[i].due = NEVER;
	}
	saver->has_changed = false;
	workers_submit(asset_loader_workers(saver->server->loader), &writing->task);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *data)
{
	struct saver *saver = data;
	int64_t now = monotonic_now();
	if (saver->recopy_at <= now) {
		saver->recopy_at = NEVER;
		record_for_each(record, saver->records)
			if (record->copy_state == COPY_FAILED)
				record->copy_state = COPY_DUE;
	}
	if (start_copying(saver))
		return 0;
	if (saver->has_changed || saver->deadline || sync_due(saver) <= now)
		start_writing(saver, now);
	else
		schedule(saver);
	return 0;
}

static int handle_deadline(sd_event_source *timer, uint64_t time, void *data)
{
	log_error("stopping before the state is saved, since that takes too long");
	return sd_event_exit(sd_event_source_get_event(timer), 0);
}

void saver_stop(struct saver *saver)
{
	if (saver->deadline)
		return;
	saver->deadline = add_timer(saver->server->loop, handle_deadline, saver);
	start_timer(saver->deadline, STOP_PATIENCE);
	saver->recopy_at = 0;
	schedule(saver);
}

void saver_init(struct saver *saver)
{
	saver->timer = add_timer(saver->server->loop, handle_timer, saver);
	saver->recopy_at = NEVER;
	for (int i = 0; i < CHANGE_KINDS; i++)
		saver->rations[i].due = NEVER;
	/* Recent changes need a file to follow, and those that were read are not on the disk yet.
	 */
	saver->rations[CHANGE_PLACE].due = 0;
	schedule(saver);
}

void saver_finish(struct saver *saver)
{
	sd_event_source_disable_unref(saver->timer);
	sd_event_source_disable_unref(saver->deadline);
	if (saver->writing)
		saver->writing->saver = NULL;
	else
		store_close(saver->store);
}
