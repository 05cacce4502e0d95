#ifndef SCENE_NODES_TRAIL_PATH_H
#define SCENE_NODES_TRAIL_PATH_H

#include "base/array.h"
#include "draw/geometry.h"

#define MAX_TRAIL_POINTS 512

struct trail_point {
	int64_t time;
	struct vec3 place;
	unsigned run; /* points of different runs are not joined */
};

/* Where something has been lately, from the oldest point on. Empty when zeroed. */
struct trail_path {
	ARRAY(struct trail_point) points;
	int64_t seen; /* when it was last known to be at the last point */
	unsigned run; /* of the next point */
};

void trail_path_finish(struct trail_path *path);

/* Notes where it is at `time`, and forgets what is older than `life`. */
void trail_path_add(struct trail_path *path, int64_t time, struct vec3 place, int64_t life);
/* The next point is not joined to the last. */
static inline void trail_path_break(struct trail_path *path)
{
	path->run++;
}

/* Where it was at `time`, which is brought between the two points from `index` on. */
struct trail_point trail_path_between(const struct trail_path *path, size_t index, int64_t time);

#endif
