#ifndef SCENE_ANIMATION_TIMELINE_H
#define SCENE_ANIMATION_TIMELINE_H

#include "base/heap.h"

/* The animations of one stage. Empty when zeroed, and holds no memory while it is empty. */
struct timeline {
	struct heap waiting; /* by when they begin */
	struct heap running; /* by when they end */
	uint64_t last_order;
};

#endif
