#ifndef SCENE_CORE_GROUP_H
#define SCENE_CORE_GROUP_H

#include "scene/core/node.h"

/* A mask that has a mask, which has a mask, and so on. */
#define MAX_MASK_CHAIN 8

struct group {
	struct node node;
	double clip[4]; /* the first is NaN when unset */
	char *mask;
	struct list link; /* in the stage's `masked` */
};

/* NULL if it has none, or that has been removed. */
struct node *group_mask(const struct group *group);
/* Refuses a mask that could not be drawn without the group. */
bool group_check_mask(const struct group *group, struct error *error);

#endif
