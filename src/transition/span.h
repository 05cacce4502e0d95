#ifndef TRANSITION_SPAN_H
#define TRANSITION_SPAN_H

#include "base/util.h"
#include "transition/timer.h"

/*
 * What an iris or a wipe leaves of one row: the pixels from `begin` up to `end`, of which the one
 * at `edge`, if it is among them, is blended by half. The rest show the other layer.
 */
struct span {
	int begin, end, edge;
};

#define SPAN_NO_EDGE (-1)

/* The part of a span, which may be backwards or off screen, that is in a row of `width`. */
static inline struct span span_clip(int64_t begin, int64_t end, int edge, int width)
{
	begin = CLAMP(begin, 0, width);
	end = CLAMP(end, begin, width);
	return (struct span){ (int)begin, (int)end, edge };
}

/* No centre is farther from a pixel, and two such squares fit in 64 bits. */
#define IRIS_FARTHEST ((INT64_C(1) << 31) + TRANSITION_LONGEST_SIDE)

/* Its distances are in pixels' widths. */
struct iris {
	int width, pixel_height;
	int64_t x, y;
	uint64_t radius_squared;
	int64_t nearest, farthest; /* the least and greatest |dx| on screen */
	int64_t reach;             /* the least |dx| on screen that the last row cleared */
};

static inline int64_t iris_farthest(int64_t center, int length)
{
	return MAX(center, length - 1 - center);
}

static inline uint64_t iris_square(int64_t distance)
{
	return (uint64_t)(distance * distance);
}

static inline uint64_t iris_square_of_rows(const struct iris *iris, int64_t rows)
{
	int64_t distance = rows * iris->pixel_height / TRANSITION_WHOLE;
	return iris_square(CLAMP(distance, -IRIS_FARTHEST, IRIS_FARTHEST));
}

static inline void iris_init(struct iris *iris, const struct scanstage_transition *transition,
                             int width, int height)
{
	iris->width = width;
	iris->pixel_height = transition->pixel_height;
	iris->x = transition->has_center ? transition->center_x : width / 2;
	iris->y = transition->has_center ? transition->center_y : height / 2;
	iris->nearest = MAX(MAX(-iris->x, iris->x - (width - 1)), 0);
	iris->farthest = iris_farthest(iris->x, width);
	iris->reach = iris->nearest;

	/* With a distant centre `full` takes all 64 bits, so it is scaled in two parts. */
	uint64_t full = iris_square(iris->farthest) +
	                iris_square_of_rows(iris, iris_farthest(iris->y, height));
	unsigned factor = transition_factor(transition);
	iris->radius_squared = full / TRANSITION_WHOLE * factor +
	                       full % TRANSITION_WHOLE * factor / TRANSITION_WHOLE;
}

/* Walks the rim on from the last row, so rows taken in order cost width + height steps in all. */
static inline struct span iris_span(struct iris *iris, int y)
{
	uint64_t dy_squared = iris_square_of_rows(iris, y - iris->y);
	if (iris->radius_squared == 0 || dy_squared > iris->radius_squared)
		return (struct span){ 0, 0, SPAN_NO_EDGE };

	uint64_t room = iris->radius_squared - dy_squared;
	int64_t reach = iris->reach;
	while (reach <= iris->farthest && iris_square(reach) <= room)
		reach++;
	while (reach > iris->nearest && iris_square(reach - 1) > room)
		reach--;
	iris->reach = reach;
	return span_clip(iris->x - reach + 1, iris->x + reach, SPAN_NO_EDGE, iris->width);
}

/* Its distances too are in pixels' widths, which keeps it at 45 degrees on the glass. */
struct wipe {
	int width;
	int64_t edge, slope; /* the front crosses row y at edge + slope * y, in 256ths of a pixel */
	bool keeps_left;
	bool started; /* until then the front is neither drawn nor revealed */
	bool hides;
};

static inline void wipe_init(struct wipe *wipe, const struct scanstage_transition *transition,
                             int width, int height)
{
	enum scanstage_wipe way = transition->wipe;
	bool from_left = way == SCANSTAGE_WIPE_NW_SE || way == SCANSTAGE_WIPE_SW_NE;
	bool from_top = way == SCANSTAGE_WIPE_NW_SE || way == SCANSTAGE_WIPE_NE_SW;
	unsigned position = transition_position(transition);
	int64_t row = transition->pixel_height;
	int64_t length = width + (height * row + TRANSITION_WHOLE - 1) / TRANSITION_WHOLE;
	int64_t front = length * position / TRANSITION_WHOLE * TRANSITION_WHOLE;
	int64_t along_top = from_top ? front : front - (height - 1) * row;

	wipe->width = width;
	wipe->edge = from_left ? along_top : (int64_t)width * TRANSITION_WHOLE - 1 - along_top;
	wipe->slope = from_left == from_top ? -row : row;
	wipe->hides = transition->direction == SCANSTAGE_OUT;
	wipe->keeps_left = from_left != wipe->hides;
	wipe->started = position > 0;
}

static inline struct span wipe_span(const struct wipe *wipe, int y)
{
	if (!wipe->started)
		return (struct span){ 0, wipe->hides ? wipe->width : 0, SPAN_NO_EDGE };
	int64_t exact = wipe->edge + wipe->slope * y;
	int edge = exact < 0 ? -1 : (int)MIN(exact / TRANSITION_WHOLE, wipe->width);
	if (wipe->keeps_left)
		return span_clip(0, edge + 1, edge, wipe->width);
	return span_clip(edge, wipe->width, edge, wipe->width);
}

#endif
