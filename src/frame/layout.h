#ifndef FRAME_LAYOUT_H
#define FRAME_LAYOUT_H

#include "draw/list.h"
#include "output/state.h"
#include "scene/core/stage.h"

/* The map from a stage's canvas to an output whose picture is turned clockwise by quarters. */
struct affine layout_place(const struct stage *stage, int output_width, int output_height,
                           int quarter_turns);

struct screen_shape {
	int width, height; /* of the mode */
	int square_width;  /* see layout_square_width */
	int quarter_turns;
};

/* The same, for an output whose pixels need not be square. */
struct affine layout_on_screen(const struct stage *stage, const struct screen_shape *shape);

/*
 * How many square pixels wide a picture is whose rows stay as they are. `aspect` is its width over
 * its height. With 0, it is 4:3 on a television's connector or in its modes, and else the mode's.
 */
int layout_square_width(const char *connector, int width, int height, double aspect);

/* What a frame's buffer may leave to the plane. */
struct plane_share {
	bool scales;  /* enlarging by a whole number */
	bool borders; /* the black around the canvas */
};

/* The smallest buffer that shows a canvas, placed on `screen`, exactly as a whole one would. */
struct scanout layout_scanout(const struct affine *placement, int width, int height,
                              struct box screen, struct plane_share share);
/*
 * The smallest buffer of even pixels that can hold both of these, and fills the screen. If it
 * `may_fall_short`, less than one of its pixels may be left black at each edge.
 */
struct scanout layout_join(struct scanout a, struct scanout b, struct box screen,
                           bool may_fall_short);
/* Turns a map to the screen into one to the buffer. */
struct affine layout_in_buffer(struct affine placement, struct scanout scanout);

/*
 * Returns the picture that a plane could show in place of the list, and sets the state's `source`,
 * `box` and `is_smooth`; or NULL. `has_nearest` is whether the plane can enlarge without blurring.
 */
struct pixel_buffer *layout_direct(const struct draw_list *list, const struct affine *placement,
                                   struct box screen, bool has_nearest, struct output_state *state);

#endif
