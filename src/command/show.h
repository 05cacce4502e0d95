#ifndef COMMAND_SHOW_H
#define COMMAND_SHOW_H

#include "command/request.h"

/* What the methods that choose what is on screen share. */

/* A row for a member `json_t *`, which transition_from_json reads. */
#define TRANSITION \
	.type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL | PROPERTY_TYPE_ALONE, \
	.fields = transition_properties

bool transition_from_json(json_t *json, struct transition_options *options, struct error *error);
/* Gives the options a reference to their mask's content, unless it is still being decoded. */
bool transition_fetch_mask(struct request *request, struct transition_options *options);

/* A stage lies on only one other, so one that is seen through must be on no other output. */
bool show_check_unshared(struct request *request, const struct stage *stage);
/* Returns a reference. */
struct stage *show_find_stage(struct request *request, const char *name);

/*
 * Whether a later request has chosen what its output shows. If so, it sets the answer to say that.
 */
bool show_came_later(struct request *request);
/* Makes `show` the latest to choose, and drops the shows for its output that are still decoding. */
void show_overtake_earlier(struct request *show);

#endif
