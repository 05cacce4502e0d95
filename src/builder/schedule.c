#include "builder/schedule.h"

#include <stdio.h>
#include <string.h>

#include "base/loop.h"
#include "builder/source.h"
#include "server/value.h"

const struct property schedule_properties[] = {
	{ FIELD(struct schedule_params, rules), .type = PROPERTY_LIST,
	  .help = "Each has `do`, and any of `from`, `to`, `days`, `dates` and `name`; the last "
	          "that holds wins. An empty list ends the schedule" },
	{ FIELD(struct schedule_params, otherwise), .type = PROPERTY_BINDING,
	  .flags = PROPERTY_OPTIONAL, .help = "A request, or a list, for when no rule holds" },
	{ 0 },
};

static const struct property rule_name[] = {
	{ FIELD(struct rule, name), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL },
	{ 0 },
};

static const struct property rule_keys[] = {
	{ .name = "from" },  { .name = "to" }, { .name = "days" },
	{ .name = "dates" }, { .name = "do" }, { 0 },
};

void schedule_destroy(struct schedule *schedule)
{
	if (!schedule)
		return;
	array_for_each(rule, &schedule->rules) {
		array_for_each(request, &rule->requests)
			resource_unref(&(*request)->resource);
		array_finish(&rule->requests);
		period_finish(&rule->period);
		free(rule->name);
	}
	array_finish(&schedule->rules);
	free(schedule);
}

static struct rule *add_rule(struct schedule *schedule)
{
	struct rule *rule = array_push(&schedule->rules);
	*rule = (struct rule){ 0 };
	return rule;
}

static bool add_request(struct transaction *transaction, struct rule *rule, const char *name,
                        json_t *json)
{
	loop_yield();
	if (!json_is_object(json))
		return error_set(&transaction->error,
		                 "%s: a request is an object with a \"method\" and its \"params\"",
		                 name);
	struct binding *binding = binding_create(json);
	*array_push(&rule->requests) = binding;
	return binding_prepare(transaction, &(struct property){ .name = name }, binding);
}

/* Each is bound alone, so `power` and `playlist` can share a list, and one may fail alone. */
static bool read_requests(struct transaction *transaction, struct rule *rule, json_t *owner,
                          const char *key)
{
	json_t *json = json_object_get(owner, key), *request;
	bool ok = json_array_size(json) <= MAX_BOUND_REQUESTS ||
	          error_set(&transaction->error, "\"%s\" may have at most %d requests", key,
	                    MAX_BOUND_REQUESTS);
	if (json && !json_is_null(json) && !json_is_array(json))
		ok = add_request(transaction, rule, key, json);
	for (size_t i = 0; ok && (request = json_array_get(json, i)); i++) {
		char name[32];
		snprintf(name, sizeof(name), "%s[%zu]", key, i);
		ok = add_request(transaction, rule, name, request) ||
		     (json_is_object(request) && build_fault_at(transaction, request, NULL));
	}
	return ok || build_fault_at(transaction, owner, key);
}

static bool read_rule(struct transaction *transaction, struct rule *rule, json_t *json)
{
	struct error *error = &transaction->error;
	if (!json_is_object(json))
		return error_set(error, "a rule is an object with \"from\", \"to\" and \"do\"");
	bool ok = check_keys((const struct property *[]){ rule_keys, rule_name, NULL }, json,
	                     error) &&
	          fields_from_json(rule_name, rule, json, error) &&
	          period_read(&rule->period, json, error) &&
	          (json_object_get(json, "do") || error_set(error, "\"do\" is missing")) &&
	          read_requests(transaction, rule, json, "do");
	return ok || build_fault_at(transaction, json, NULL);
}

static bool read_rules(struct transaction *transaction, struct schedule *schedule, json_t *json)
{
	struct error *error = &transaction->error;
	json_t *rules = json_object_get(json, "rules"), *rule;
	if (!json_is_array(rules))
		return error_set(error, "a schedule needs a list of \"rules\"");
	if (json_array_size(rules) > MAX_RULES)
		return error_set(error, "a schedule may have at most %d rules", MAX_RULES);
	if (!read_requests(transaction, add_rule(schedule), json, "otherwise"))
		return false;
	size_t index, dates = 0;
	json_array_foreach(rules, index, rule) {
		struct rule *added = add_rule(schedule);
		if (!read_rule(transaction, added, rule))
			return error_prefix(error, "rules[%zu]", index);
		if ((dates += added->period.dates.count) > MAX_DATES)
			return error_set(error, "a schedule may have at most %d dates and ranges",
			                 MAX_DATES);
	}
	return true;
}

static bool read_file(struct transaction *transaction, struct schedule *schedule, const char *path)
{
	const struct document *document;
	if (!build_read_document(transaction, path, &document))
		return false;
	if (!document)
		return true;
	struct build_source source;
	build_source_begin(transaction, &source, path);
	bool ok = read_rules(transaction, schedule, document->root) &&
	          check_keys((const struct property *[]){ schedule_properties, NULL },
	                     document->root, &transaction->error);
	return build_source_end(transaction, document, path, ok);
}

bool schedule_read(struct transaction *transaction, const char *path, json_t *json,
                   struct schedule **schedule)
{
	*schedule = xcalloc(1, sizeof(**schedule));
	file_set_lasting_access(&transaction->files); /* so that its rights have been examined */
	bool ok = path ? read_file(transaction, *schedule, path)
	               : read_rules(transaction, *schedule, json);
	if (!ok || transaction_is_waiting(transaction)) {
		schedule_destroy(*schedule);
		*schedule = NULL;
	}
	return ok;
}

bool schedule_is_in_file(struct transaction *transaction, const char *path)
{
	const struct document *document;
	return build_read_document(transaction, path, &document) && document &&
	       (json_object_get(document->root, "rules") ||
	        json_object_get(document->root, "otherwise"));
}

bool schedule_check_file(struct transaction *transaction, const char *path, file_visitor *visit,
                         void *data)
{
	struct schedule *schedule;
	bool ok = schedule_read(transaction, path, NULL, &schedule);
	if (schedule)
		array_for_each(rule, &schedule->rules)
			array_for_each(request, &rule->requests)
				binding_visit_files(*request, visit, data);
	schedule_destroy(schedule);
	return ok;
}

static size_t rule_at(const struct schedule *schedule, const struct wall_time *time)
{
	size_t index = schedule->rules.count - 1;
	while (index > 0 && !period_holds(&schedule->rules.items[index].period, time))
		index--;
	return index;
}

size_t schedule_rule_at(const struct schedule *schedule, int64_t time)
{
	struct wall_time wall = wall_time_at(time);
	return rule_at(schedule, &wall);
}

/* The next second of the day at which the rule ends, or a later one begins, or the day does. */
static int next_edge(const struct schedule *schedule, size_t index, const struct wall_time *time)
{
	int to = schedule->rules.items[index].period.to;
	int edge = to > time->second ? to : SECONDS_PER_DAY;
	while (++index < schedule->rules.count) {
		const struct period *period = &schedule->rules.items[index].period;
		if (period->from > time->second && period->from < edge &&
		    period_begins_on(period, time->today))
			edge = period->from;
	}
	return edge;
}

/* The first second after `time` with another offset from UTC, or else `limit`. */
static int64_t stop_at_shift(int64_t time, long offset, int64_t limit)
{
	if (wall_time_at(limit).offset == offset)
		return limit;
	while (limit - time > 1) {
		int64_t middle = time + (limit - time) / 2;
		*(wall_time_at(middle).offset == offset ? &time : &limit) = middle;
	}
	return limit;
}

bool schedule_find_switch(const struct schedule *schedule, int64_t *time)
{
	struct wall_time wall = wall_time_at(*time);
	size_t index = rule_at(schedule, &wall);
	for (int64_t end = *time + (int64_t)SCHEDULE_HORIZON_DAYS * SECONDS_PER_DAY; *time < end;) {
		int wait = next_edge(schedule, index, &wall) - wall.second;
		*time = stop_at_shift(*time, wall.offset, *time + MAX(wait, 1));
		wall = wall_time_at(*time);
		if (rule_at(schedule, &wall) != index)
			return true;
	}
	return false;
}
