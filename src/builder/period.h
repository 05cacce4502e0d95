#ifndef BUILDER_PERIOD_H
#define BUILDER_PERIOD_H

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"

#define SECONDS_PER_DAY 86400
#define MAX_DATES 1024 /* days and ranges, in one schedule */

/* Both ends count. A date is the number YYYYMMDD, with 0 for every year. */
struct date_range {
	int first, last;
};

/* When a schedule's rule holds, by the clock on the wall. */
struct period {
	int from, to;  /* seconds into a day; unless `to` is later, it is in the next */
	unsigned days; /* on which it begins: a bit for each, from Sunday */
	ARRAY(struct date_range) dates; /* likewise; none means all */
};

struct day {
	int date, weekday;
};

struct wall_time {
	struct day today, yesterday;
	int second;  /* of the day */
	long offset; /* from UTC */
};

/* The local time at so many seconds since 1970. */
struct wall_time wall_time_at(int64_t time);

/* Reads the rule's `from`, `to`, `days` and `dates`. It needs period_finish even if that fails. */
bool period_read(struct period *period, const json_t *rule, struct error *error);
void period_finish(struct period *period);

bool period_begins_on(const struct period *period, struct day day);
bool period_holds(const struct period *period, const struct wall_time *time);

#endif
