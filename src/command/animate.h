#ifndef COMMAND_ANIMATE_H
#define COMMAND_ANIMATE_H

#include "command/request.h"

/* A row for a table of the keys that a new object has beside its properties. */
#define ANIMATIONS_KEY(owner) \
	FIELD(owner, animations), \
		.type = PROPERTY_LIST, \
		.help = "Played each time the stage is shown; each is like animate's parameters"

/* The parameters of `animate` other than its path, and the path of one in `animations`. */
extern const struct property animation_keys[], animation_target_key[];

/* Gives a new object, and those in it, the `animations` that `json` lists. */
bool build_animations(struct request *request, struct object *object, json_t *json);

#endif
