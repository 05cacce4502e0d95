#include "controls/local_time.h"

#include "scene/nodes/text.h"
#include "shell/shell.h"

#define ZONE_FILE "/etc/localtime"

static struct variables *variables(const struct local_time *time)
{
	return variables_of(time->server->scene->root);
}

int64_t local_time_now(const struct local_time *time)
{
	const struct scene_clock *clock = time->server->clock;
	if (clock->manual)
		return time->start + scene_clock_now(clock) / NS_PER_SECOND;
	if (!time->zone)
		tzset();
	/* time() lags by a tick, and so could be short of the second that the alarm rang for. */
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec;
}

static int64_t tell_time(const void *time)
{
	return local_time_now(time);
}

/* Only the texts that are then drawn or measured ask for the time again. */
static void expire_texts(struct local_time *time)
{
	if (variables(time)->time_expires == NEVER)
		return;
	variables(time)->time_expires = NEVER;
	variables(time)->version++;
	struct table names = { 0 };
	table_put(&names, TIME_FIELD, time);
	list_for_each(struct stage, stage, &time->server->scene->root->children, object.link)
		stage->revision += text_uses_variables(&stage->object, &names);
	table_finish(&names);
	shell_for_each(shell, time->server->shells)
		screen_schedule(shell->screen);
}

int64_t local_time_left(const struct local_time *time)
{
	const struct scene_clock *clock = time->server->clock;
	return clock->manual && time->due != NEVER
	               ? (time->due - time->start) * NS_PER_SECOND - scene_clock_now(clock)
	               : NEVER;
}

bool local_time_update(struct local_time *time)
{
	int64_t now = local_time_now(time);
	if (variables(time)->time_expires <= now)
		expire_texts(time);
	bool is_due = time->due <= now;
	if (is_due)
		time->changed(time->data);
	return is_due;
}

static void handle_jump(struct local_time *time)
{
	expire_texts(time);
	time->changed(time->data);
}

static void handle_alarm(struct wall_alarm *alarm, bool clock_was_set)
{
	struct local_time *time = CONTAINER_OF(alarm, struct local_time, alarm);
	if (clock_was_set)
		handle_jump(time);
	else
		local_time_update(time);
}

static void watch_zone(struct local_time *time)
{
	file_watch_add(time->zone, ZONE_FILE, NULL);
	file_watch_commit(time->zone);
}

static void handle_zone(void *data)
{
	struct local_time *time = data;
	watch_zone(time);
	tzset();
	handle_jump(time);
}

static int64_t next_due(struct wall_alarm *alarm)
{
	struct local_time *time = CONTAINER_OF(alarm, struct local_time, alarm);
	int64_t due = MIN(time->due, variables(time)->time_expires);
	if (due != NEVER && !time->zone) {
		time->access = file_access_create("/");
		time->zone = file_watch_create(time->server->loop, time->server->loader,
		                               time->access, handle_zone, time);
		watch_zone(time);
	}
	return due;
}

void local_time_init(struct local_time *time, struct server *server, struct tm start)
{
	*time = (struct local_time){
		.server = server,
		.due = NEVER,
		.alarm = { .due = next_due, .ring = handle_alarm },
	};
	variables(time)->now = tell_time;
	variables(time)->clock = time;
	if (!start.tm_mday)
		start = (struct tm){ .tm_year = 2000 - 1900, .tm_mday = 1, .tm_hour = 12 };
	start.tm_isdst = -1;
	if (server->clock->manual)
		time->start = mktime(&start);
	else
		wall_alarm_start(&time->alarm, server->loop);
}

void local_time_finish(struct local_time *time)
{
	if (!time->server)
		return;
	variables(time)->now = NULL;
	wall_alarm_finish(&time->alarm);
	file_watch_destroy(time->zone);
	file_access_unref(time->access);
}
