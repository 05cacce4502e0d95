#include "scene/nodes/trail_path.h"

#include <string.h>

#include "base/clock.h"

/* A move by `set` takes no time. It is drawn as if it had taken that since the last, or this. */
#define LONGEST_HOP (50 * NS_PER_MS)

#define MAX_ALL_TRAIL_POINTS 250000

static size_t all_points; /* that there is room for */

void trail_path_finish(struct trail_path *path)
{
	all_points -= path->points.capacity;
	array_finish(&path->points);
}

/* Leaves room for one more. */
static void forget(struct trail_path *path, int64_t before)
{
	struct trail_point *points = path->points.items;
	size_t count = path->points.count, old = 0;
	size_t most = all_points < MAX_ALL_TRAIL_POINTS
	                      ? MAX_TRAIL_POINTS
	                      : MIN(path->points.capacity, MAX_TRAIL_POINTS);
	while (old + 1 < count && (points[old + 1].time <= before || count - old >= most))
		old++;
	if (old == 0)
		return;
	path->points.count -= old;
	memmove(points, points + old, path->points.count * sizeof(*points));
}

/* Points that come very close in time are merged, so that the limit holds a whole life. */
static void push(struct trail_path *path, struct trail_point point, int64_t life)
{
	size_t count = path->points.count;
	const struct trail_point *before = count >= 2 ? &path->points.items[count - 2] : NULL;
	if (before && before->run == point.run &&
	    point.time - before->time < 2 * life / MAX_TRAIL_POINTS)
		path->points.count--;
	forget(path, point.time - life);
	all_points -= path->points.capacity;
	*array_push(&path->points) = point;
	all_points += path->points.capacity;
}

void trail_path_add(struct trail_path *path, int64_t time, struct vec3 place, int64_t life)
{
	time = MAX(time, path->seen);
	size_t count = path->points.count;
	struct trail_point last = count ? path->points.items[count - 1] : (struct trail_point){ 0 };
	if (!count || last.run != path->run) {
		push(path, (struct trail_point){ time, place, path->run }, life);
	} else if (!vec3_equal(place, last.place)) {
		int64_t left = time > path->seen ? path->seen : time - MIN(LONGEST_HOP, life);
		if (left > last.time)
			push(path, (struct trail_point){ left, last.place, path->run }, life);
		push(path, (struct trail_point){ time, place, path->run }, life);
	}
	path->seen = time;
}

struct trail_point trail_path_between(const struct trail_path *path, size_t index, int64_t time)
{
	const struct trail_point *from = &path->points.items[index], *to = from + 1;
	if (time >= to->time)
		return *to;
	if (time <= from->time)
		return *from;
	double share = (double)(time - from->time) / (double)(to->time - from->time);
	struct vec3 way = vec3_subtract(to->place, from->place);
	return (struct trail_point){ time, vec3_combine(from->place, 1, way, share), from->run };
}
