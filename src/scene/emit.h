#ifndef SCENE_EMIT_H
#define SCENE_EMIT_H

#include "camera/view.h"
#include "scene/stage.h"

/* One walk over a stage, which adds some of its nodes to the draw list's open view. */
struct walk {
	struct draw_list *list;
	const struct view *view;
	bool floating; /* takes the floating nodes, and not the world's */
	bool lights;   /* takes the lights, and not the other nodes */
	bool met_floating;
};

void emit_nodes(struct walk *walk, const struct stage *stage);

#endif
