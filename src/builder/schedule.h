/* Schedules as JSON, from a request or from a file, and which of their rules holds when. */
#ifndef BUILDER_SCHEDULE_H
#define BUILDER_SCHEDULE_H

#include "builder/binding.h"
#include "builder/period.h"

#define MAX_RULES 256
#define SCHEDULE_HORIZON_DAYS 366

struct rule {
	struct period period;
	char *name;                       /* may be NULL */
	ARRAY(struct binding *) requests; /* one in each */
};

struct schedule {
	ARRAY(struct rule) rules; /* the first is `otherwise`, which always holds */
};

struct schedule_params {
	json_t *rules;
	struct resource *otherwise;
};

/* What a request and a schedule file both have. */
extern const struct property schedule_properties[];

/*
 * Reads the file at `path`, or with NULL a request's `json`, and gives the requests the rights of
 * the transaction. Gives NULL if that has to wait.
 */
bool schedule_read(struct transaction *transaction, const char *path, json_t *json,
                   struct schedule **schedule);
void schedule_destroy(struct schedule *schedule);

/* Whether a JSON file is meant as one. False while it is being read. */
bool schedule_is_in_file(struct transaction *transaction, const char *path);
/* Reads it, and visits the files that its requests would load. */
bool schedule_check_file(struct transaction *transaction, const char *path, file_visitor *visit,
                         void *data);

/* Times are in seconds since 1970. */

/* The place in `rules` of the last that holds. */
size_t schedule_rule_at(const struct schedule *schedule, int64_t time);
/* Moves `time` on to when that is another. If it is not within the horizon, returns false there. */
bool schedule_find_switch(const struct schedule *schedule, int64_t *time);

#endif
