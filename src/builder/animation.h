#ifndef BUILDER_ANIMATION_H
#define BUILDER_ANIMATION_H

#include <jansson.h>

#include "server/transaction.h"

/* A row for a table of the keys that a new object has beside its properties. */
#define ANIMATIONS_KEY(owner) \
	FIELD(owner, animations), \
		.type = PROPERTY_LIST, \
		.help = "Played each time the stage is shown; each is like animate's parameters"

struct animate_params {
	char *path, *name;
	json_t *to, *from;
	double ms, delay;
	int ease, repeat;
	bool yoyo;
};

/* The parameters of `animate` other than its path, and the path of one in `animations`. */
extern const struct property animation_keys[], animation_target_key[];

/* The path starts at `start`, which is itself meant if there is none. */
struct animation *make_animation(struct transaction *transaction, struct object *start,
                                 const struct animate_params *params, const json_t *json);
/* The `done` of an animation, whose `data` is the server. */
void publish_animation_done(const struct animation *animation, void *server);
/* Gives a new object, and those in it, the `animations` that `json` lists. */
bool build_animations(struct transaction *transaction, struct object *object, json_t *json);

#endif
