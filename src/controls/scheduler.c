#include "controls/scheduler.h"

#include "base/log.h"
#include "base/timer.h"
#include "builder/reload.h"
#include "server/events.h"
#include "server/session.h"
#include "server/value.h"

static json_t *time_to_json(int64_t time)
{
	struct tm local = { 0 };
	char text[32];
	localtime_r(&(time_t){ (time_t)time }, &local);
	strftime(text, sizeof(text), "%FT%T", &local);
	return json_string(text);
}

json_t *scheduler_to_json(const struct scheduler *scheduler)
{
	const struct schedule *schedule = scheduler->schedule;
	size_t rule = scheduler->rule;
	/* clang-format off */
	return json_pack("{sI so ss* so so so*}",
		"rules", (json_int_t)(schedule ? schedule->rules.count - 1 : 0),
		"rule", rule ? json_integer((json_int_t)rule - 1) : json_null(),
		"name", schedule ? schedule->rules.items[rule].name : NULL,
		"time", time_to_json(local_time_now(scheduler->time)),
		"next", scheduler->switches ? time_to_json(scheduler->time->due) : json_null(),
		"file", scheduler->file.path ? path_to_json(scheduler->file.path) : NULL);
	/* clang-format on */
}

void scheduler_await(struct scheduler *scheduler, struct transaction *transaction)
{
	if (schedule_run_is_busy(&scheduler->run))
		transaction_block(transaction, &scheduler->waiters);
}

static void wake_if_done(struct schedule_run *run)
{
	struct scheduler *scheduler = CONTAINER_OF(run, struct scheduler, run);
	struct server *server = scheduler->server;
	if (schedule_run_is_busy(run))
		return;
	transactions_wake(&scheduler->waiters);
	if (!server->awaits_schedule || scheduler->is_reading)
		return;
	server->awaits_schedule = false;
	sessions_wake(server);
}

static void find_rule(struct scheduler *scheduler)
{
	struct local_time *time = scheduler->time;
	time->due = local_time_now(time);
	scheduler->rule = schedule_rule_at(scheduler->schedule, time->due);
	scheduler->switches = schedule_find_switch(scheduler->schedule, &time->due);
}

static json_t *mark_rule(const struct scheduler *scheduler)
{
	json_t *requests = json_array();
	array_for_each(request, &scheduler->schedule->rules.items[scheduler->rule].requests)
		json_array_append(requests, (*request)->json);
	return json_pack("{so so*}", "do", requests, "until",
	                 scheduler->switches ? json_integer(scheduler->time->due) : NULL);
}

json_t *scheduler_mark(const struct scheduler *scheduler)
{
	if (!scheduler->schedule)
		return json_incref(scheduler->last_mark);
	return schedule_run_is_done(&scheduler->run) ? mark_rule(scheduler) : NULL;
}

static bool resumes_rule(struct scheduler *scheduler)
{
	json_t *last = scheduler->last_mark, *mark = mark_rule(scheduler);
	json_t *until = json_object_get(last, "until");
	bool resumes = json_equal(json_object_get(mark, "do"), json_object_get(last, "do")) &&
	               (!until || local_time_now(scheduler->time) < json_integer_value(until));
	json_decref(mark);
	json_decref(last);
	scheduler->last_mark = NULL;
	return resumes;
}

static void run_rule(struct scheduler *scheduler, uint64_t serial)
{
	size_t rule = scheduler->rule;
	events_publish(scheduler->server, EVENT_SCHEDULE_SWITCHED, scheduler_to_json(scheduler));
	schedule_run_start(&scheduler->run, &scheduler->schedule->rules.items[rule],
	                   rule ? xasprintf("rules[%zu]", rule - 1) : xstrdup("otherwise"), serial,
	                   resumes_rule(scheduler));
}

static void handle_time(void *data)
{
	struct scheduler *scheduler = data;
	size_t old = scheduler->rule;
	if (scheduler->schedule)
		find_rule(scheduler);
	if (scheduler->rule != old)
		run_rule(scheduler, ++scheduler->server->last_serial);
}

static bool does_the_same(const struct rule *a, const struct rule *b)
{
	bool is_same = a->requests.count == b->requests.count;
	for (size_t i = 0; is_same && i < a->requests.count; i++)
		is_same = json_equal(a->requests.items[i]->json, b->requests.items[i]->json);
	return is_same;
}

/* To change next week's hours must not start today's playlist again. */
static void take_saved(struct scheduler *scheduler)
{
	struct schedule *old = scheduler->schedule;
	size_t old_rule = scheduler->rule;
	scheduler->schedule = scheduler->saved;
	find_rule(scheduler);
	if (old)
		log_info("reloaded %s", scheduler->file.path);
	scheduler->server->reloaded(scheduler->server);
	if (!old || !does_the_same(&old->rules.items[old_rule],
	                           &scheduler->schedule->rules.items[scheduler->rule]))
		run_rule(scheduler, ++scheduler->server->last_serial);
	schedule_destroy(old);
}

static bool read_file(struct transaction *reader)
{
	struct scheduler *scheduler = CONTAINER_OF(reader, struct scheduler, file.transaction);
	return schedule_read(reader, scheduler->file.path, NULL, &scheduler->saved);
}

static void handle_tried(struct follower *file, enum try_outcome outcome)
{
	struct scheduler *scheduler = CONTAINER_OF(file, struct scheduler, file);
	scheduler->is_reading = outcome == TRY_WAITING;
	if (scheduler->is_reading)
		return;
	if (outcome == TRY_ROLLED_BACK && !scheduler->is_retry)
		reload_report(scheduler->server, file->path, NULL, &file->transaction.error);
	scheduler->is_retry = false;
	if (outcome == TRY_COMMITTED)
		take_saved(scheduler);
	else if (!scheduler->schedule)
		start_timer(scheduler->timer, SCHEDULE_RETRY_SECONDS * NS_PER_SECOND);
	wake_if_done(&scheduler->run);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *data)
{
	struct scheduler *scheduler = data;
	if (scheduler->file.path && !scheduler->schedule && !scheduler->is_reading) {
		scheduler->is_retry = true;
		follower_try(&scheduler->file);
	}
	return 0;
}

static void forget(struct scheduler *scheduler)
{
	follower_finish(&scheduler->file);
	schedule_destroy(scheduler->schedule);
	scheduler->schedule = NULL;
	scheduler->rule = 0;
	scheduler->switches = scheduler->is_reading = scheduler->is_retry = false;
	scheduler->time->due = NEVER;
}

/* Leaves all as it is, except that screens which a rule has switched off come on. */
static void end_schedule(struct scheduler *scheduler)
{
	forget(scheduler);
	schedule_run_start(&scheduler->run, &(struct rule){ 0 }, NULL, 0, false);
}

void scheduler_set(struct scheduler *scheduler, struct schedule *schedule, const char *path,
                   struct transaction *transaction)
{
	scheduler->serial = transaction->serial;
	if (!path && schedule->rules.count == 1 && !schedule->rules.items[0].requests.count) {
		schedule_destroy(schedule);
		end_schedule(scheduler);
		return;
	}
	forget(scheduler);
	struct file_access *access = file_set_lasting_access(&transaction->files);
	if (path && file_watch_can_see(access, path)) {
		follower_start(&scheduler->file, scheduler->server, path, file_access_ref(access),
		               transaction->is_trusted);
		follower_watch(&scheduler->file, transaction);
	}
	scheduler->schedule = schedule;
	find_rule(scheduler);
	run_rule(scheduler,
	         transaction->serial ? transaction->serial : ++scheduler->server->last_serial);
}

void scheduler_show_rule(struct scheduler *scheduler)
{
	if (scheduler->schedule && scheduler->run.is_resumed &&
	    rule_shows(&scheduler->schedule->rules.items[scheduler->rule]))
		run_rule(scheduler, ++scheduler->server->last_serial);
}

void scheduler_reset(struct scheduler *scheduler)
{
	end_schedule(scheduler);
	if (!scheduler->setting)
		return;
	scheduler->server->awaits_schedule = true;
	follower_start(&scheduler->file, scheduler->server, scheduler->setting,
	               file_access_create(""), true);
	follower_try(&scheduler->file);
}

void scheduler_init(struct scheduler *scheduler, struct local_time *time, const char *setting)
{
	*scheduler = (struct scheduler){ .server = time->server, .time = time, .setting = setting };
	scheduler->file = (struct follower){ .read = read_file, .tried = handle_tried };
	list_init(&scheduler->waiters);
	schedule_run_init(&scheduler->run, time->server, wake_if_done);
	scheduler->timer = add_timer(time->server->loop, handle_timer, scheduler);
	time->changed = handle_time;
	time->data = scheduler;
}

void scheduler_finish(struct scheduler *scheduler)
{
	if (!scheduler->server)
		return;
	forget(scheduler);
	json_decref(scheduler->last_mark);
	schedule_run_finish(&scheduler->run);
	sd_event_source_disable_unref(scheduler->timer);
}
