#include "scene/core/group.h"

#include "scene/core/stage.h"

static const struct property group_properties[] = {
	{ FIELD(struct group, clip), COORDINATES(4),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_AREA | PROPERTY_OR_EMPTY,
	  .help = "The box that its children are cut to, as [x,y,w,h] in its own space" },
	{ FIELD(struct group, mask), .type = PROPERTY_STRING,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_REFERENCE,
	  .help = "The name or path of a node whose alpha cuts it, and which is not drawn itself" },
	{ 0 },
};

struct node *group_mask(const struct group *group)
{
	struct object *mask =
		group->mask ? stage_find_near(&group->node.object, group->mask, NULL) : NULL;
	return mask && mask->type->kind == OBJECT_NODE ? (struct node *)mask : NULL;
}

bool group_check_mask(const struct group *group, struct error *error)
{
	const struct node *mask = group_mask(group);
	for (int length = 1; mask; length++) {
		if (object_is_in(&group->node.object, &mask->object))
			return error_set(error, "a group cannot be a part of its own mask");
		if (length > MAX_MASK_CHAIN)
			return error_set(error, "masks of masks go at most %d deep",
			                 MAX_MASK_CHAIN);
		mask = node_type_of(mask) == &group_type ? group_mask((const struct group *)mask)
		                                         : NULL;
	}
	return true;
}

static void group_changed(struct object *object, const struct object_change *change)
{
	struct group *group = (struct group *)object;
	struct stage *stage = group->mask ? stage_of(object) : NULL;
	if (stage)
		stage_list_add(&stage->masked, &group->link);
	else
		stage_list_remove(&group->link);
}

static void group_finish(struct object *object)
{
	stage_list_remove(&((struct group *)object)->link);
}

const struct node_type group_type = {
	.base = { .name = "group",
	          .help = "Nodes that move, turn, scale and fade together",
	          .kind = OBJECT_NODE,
	          .child_kinds = 1U << OBJECT_NODE | 1U << OBJECT_EFFECT,
	          .size = sizeof(struct group),
	          .tables = { node_properties, group_properties },
	          .changed = group_changed,
	          .finish = group_finish },
};
