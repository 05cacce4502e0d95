#ifndef CONTROLS_LOCAL_TIME_H
#define CONTROLS_LOCAL_TIME_H

#include "base/wall_alarm.h"
#include "server/file_set.h"
#include "server/server.h"

/*
 * The time of day, on either clock, in seconds since 1970. It keeps the texts that show it up to
 * date, and tells one listener.
 */
struct local_time {
	struct server *server;
	int64_t start; /* what it was when the manual clock read 0 */
	int64_t due;   /* for the listener to set: when it must be told, or NEVER */
	/* It is `due`, or else the clock or the zone may have been changed. */
	void (*changed)(void *data);
	void *data;

	struct wall_alarm alarm;
	struct file_access *access;
	struct file_watch *zone; /* once the time is in use */
};

/* `start` is a local time; zeroed, it is noon on 1 January 2000. */
void local_time_init(struct local_time *time, struct server *server, struct tm start);
void local_time_finish(struct local_time *time);

int64_t local_time_now(const struct local_time *time);

/* For the manual clock: how far it may move before the listener is due, or NEVER. */
int64_t local_time_left(const struct local_time *time);
/* It has moved. Returns whether the listener was due. */
bool local_time_update(struct local_time *time);

#endif
