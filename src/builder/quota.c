#include "builder/quota.h"

#include <string.h>

#include "base/loop.h"

#define MAX_CHANGES 1500000
/* Up to here the journal is small, so a daemon that is out of memory still moves its sprites. */
#define FREE_CHANGES 65536
#define CHANGE_BYTES 200
#define BIRTHS_IN_CHANGE 8
#define ITEMS_IN_CHANGE 16
#define SHORT_TEXT 256
#define LIST_BYTES 16384

bool quota_has_memory(struct transaction *transaction, size_t bytes)
{
	return memory_allows(MEMORY_KEPT, bytes, &transaction->error);
}

bool quota_spend(struct transaction *transaction, size_t changes)
{
	loop_yield();
	size_t total = transaction->scene->work += changes;
	if (total > MAX_CHANGES)
		return error_set(&transaction->error,
		                 "a request may make at most %d changes; split it", MAX_CHANGES);
	return total <= FREE_CHANGES || quota_has_memory(transaction, changes * CHANGE_BYTES);
}

bool quota_spend_on(struct transaction *transaction, const struct object *object)
{
	size_t changes = object->type->weigh ? object->type->weigh(object) / ITEMS_IN_CHANGE : 0;
	return changes == 0 || quota_spend(transaction, changes);
}

bool quota_spend_on_value(struct transaction *transaction, const struct property *property,
                          const json_t *json)
{
	switch (property->type) {
	case PROPERTY_INTEGER:
		return strcmp(property->name, "burst") != 0 ||
		       quota_spend(transaction, (size_t)json_number_value(json) / BIRTHS_IN_CHANGE);
	case PROPERTY_BINDING:
		return json_is_null(json) || quota_has_memory(transaction, MEMORY_UNKNOWN);
	case PROPERTY_RECORDS:
	case PROPERTY_LIST:
		return json_array_size(json) == 0 || quota_has_memory(transaction, LIST_BYTES);
	default:
		return json_string_length(json) <= SHORT_TEXT ||
		       quota_has_memory(transaction, json_string_length(json));
	}
}
