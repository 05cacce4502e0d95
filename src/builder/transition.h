#ifndef BUILDER_TRANSITION_H
#define BUILDER_TRANSITION_H

#include <jansson.h>

#include "server/transaction.h"

/* A row for a member `json_t *`, which transition_from_json reads. */
#define TRANSITION \
	.type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL | PROPERTY_TYPE_ALONE, \
	.fields = transition_properties

bool transition_from_json(json_t *json, struct transition_options *options, struct error *error);
bool transition_check_json(json_t *json, struct error *error);
/* Gives the options a reference to their mask's content, unless it is still being decoded. */
bool transition_fetch_mask(struct transaction *transaction, struct transition_options *options);

#endif
