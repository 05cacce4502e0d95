#ifndef SCANSTAGE_TRANSITION_H
#define SCANSTAGE_TRANSITION_H

#include <stdbool.h>
#include <stdint.h>

#include <scanstage/buffer.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Screen transitions over pixels in memory. Nothing here allocates or blocks.
 *
 * Times are milliseconds, kept to the nearest nanosecond. A negative time or NaN counts as 0, and
 * one over 100 days as 100 days. Buffers need no alignment and are at most 2^28 pixels a side.
 */

enum scanstage_transition_type {
	SCANSTAGE_TRANSITION_FADE,
	SCANSTAGE_TRANSITION_IRIS,
	SCANSTAGE_TRANSITION_WIPE,
	SCANSTAGE_TRANSITION_CROSSFADE,
	SCANSTAGE_TRANSITION_PUSH,   /* the new picture pushes the old one off */
	SCANSTAGE_TRANSITION_MOSAIC, /* blocks grow, change picture and shrink */
	SCANSTAGE_TRANSITION_MELT,   /* the old picture's columns slide off, raggedly */
	SCANSTAGE_TRANSITION_FIZZLE, /* each cell changes once, in random order */
	SCANSTAGE_TRANSITION_BLINDS,
	SCANSTAGE_TRANSITION_MASK, /* pixels change in the order of a grey picture, black first */
};

enum scanstage_direction {
	SCANSTAGE_OUT, /* hides the picture */
	SCANSTAGE_IN,  /* reveals it */
};

/* The corner where a wipe starts, then the one where it ends. */
enum scanstage_wipe {
	SCANSTAGE_WIPE_NW_SE,
	SCANSTAGE_WIPE_NE_SW,
	SCANSTAGE_WIPE_SE_NW,
	SCANSTAGE_WIPE_SW_NE,
};

/* The side of the buffer that something moves towards. */
enum scanstage_side {
	SCANSTAGE_SIDE_LEFT,
	SCANSTAGE_SIDE_RIGHT,
	SCANSTAGE_SIDE_UP,
	SCANSTAGE_SIDE_DOWN,
};

/* A plain value that may be copied and needs no cleaning up. Its members are private. */
struct scanstage_transition {
	int64_t duration, elapsed, sub_step, carried; /* nanoseconds */
	enum scanstage_transition_type type;
	enum scanstage_direction direction;
	enum scanstage_wipe wipe;
	int hold_frames, frames_held;
	bool has_center;
	uint16_t pixel_height; /* in 256ths of its width */
	int center_x, center_y;
	uint32_t color, seed;
	double (*ease)(double progress);
	enum scanstage_side side;
	int size;
	struct scanstage_grid {
		int origin, pitch;
	} columns, rows;
	struct scanstage_buffer mask;
	int softness;
};

/* Starts at time 0 with every option at its default. A duration of 0 is never active. */
void scanstage_transition_init(struct scanstage_transition *transition,
                               enum scanstage_transition_type type,
                               enum scanstage_direction direction, double ms);

/* Moves time on, up to the duration. Once it is there, each call uses up one hold frame. */
void scanstage_transition_update(struct scanstage_transition *transition, double ms);

bool scanstage_transition_is_active(const struct scanstage_transition *transition);

/* From 0 to 1, before easing. A duration of 0 gives 1. */
double scanstage_transition_progress(const struct scanstage_transition *transition);

/*
 * Changes a freshly drawn picture in place. An iris or a wipe touches only the pixels it changes.
 * Fading an indexed picture changes its palette, so that too must be fresh for each frame.
 * Does nothing if `buffer` or its pixels are NULL, or the transition is not active.
 */
void scanstage_transition_apply(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *buffer);

/*
 * Writes the transition of `from` to every pixel of `to`, in row order and without reading `to`,
 * which suits uncached scanout memory. If the formats differ, the result is computed in `from`'s
 * and converted as it is written. A transition that is not active writes its final picture.
 *
 * SCANSTAGE_OUT goes from the picture to the cover colour, and SCANSTAGE_IN from the colour to it.
 *
 * The two are either the same buffer or do not overlap. Returns false, having written nothing, if
 * either is NULL or malformed, their sizes differ, or a mask transition has no mask that fits.
 */
bool scanstage_transition_write(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *to,
                                const struct scanstage_buffer *from);

/*
 * Writes a whole change between two pictures of one format, in the same way. The first frame is
 * exactly `old_picture` and the last exactly `new_picture`. An iris closes on the old picture if
 * the direction is SCANSTAGE_OUT and opens on the new one if it is SCANSTAGE_IN.
 *
 * `to` overlaps neither picture and shares no palette with them, except that a crossfade may be
 * written over `old_picture` itself.
 */
bool scanstage_transition_write_between(const struct scanstage_transition *transition,
                                        const struct scanstage_buffer *to,
                                        const struct scanstage_buffer *old_picture,
                                        const struct scanstage_buffer *new_picture);

/* The cover colour as 0xRRGGBB. Black by default. */
void scanstage_transition_set_color(struct scanstage_transition *transition, uint32_t color);

/* Reshapes progress between its ends. Results are clamped to 0 to 1. NULL, the default, is off. */
void scanstage_transition_set_ease(struct scanstage_transition *transition,
                                   double (*ease)(double progress));

/* The way that a push (left by default), blinds or a melt (both down by default) move. */
void scanstage_transition_set_side(struct scanstage_transition *transition,
                                   enum scanstage_side side);

/*
 * For a picture that has been scaled up: a cell is `width` by `height` pixels, and one has its top
 * left corner at `x`, `y`. Push, mosaic, melt, fizzle and blinds keep cells whole. 1 by 1 by
 * default.
 */
void scanstage_transition_set_cell(struct scanstage_transition *transition, int x, int y, int width,
                                   int height);

/* In cells: a mosaic's largest block, a slat or a melt's column. 0, the default, suits the buffer.
 */
void scanstage_transition_set_size(struct scanstage_transition *transition, int cells);

/* A GREY8 picture of the buffers' size. The view is copied, and its pixels must outlive their use.
 */
void scanstage_transition_set_mask(struct scanstage_transition *transition,
                                   const struct scanstage_buffer *mask);

/* How much of the mask's range of greys is blending at once: 0 (a hard edge) to 1. 0.125 by
 * default. */
void scanstage_transition_set_softness(struct scanstage_transition *transition, double softness);

/* Picks the pattern of a melt or a fizzle. 0 by default. */
void scanstage_transition_set_seed(struct scanstage_transition *transition, uint32_t seed);

/* An iris's centre in pixels, by default the buffer's middle. It may be any way off screen. */
void scanstage_transition_set_center(struct scanstage_transition *transition, int x, int y);
/* The same, for a transition in that direction only. */
void scanstage_transition_set_out_center(struct scanstage_transition *transition, int x, int y);
void scanstage_transition_set_in_center(struct scanstage_transition *transition, int x, int y);

/* A pixel's width over its height on the glass, from 1/64 to 64, which keeps an iris round and a
 * wipe at 45 degrees. 1 by default. */
void scanstage_transition_set_pixel_aspect(struct scanstage_transition *transition, double aspect);

/* SCANSTAGE_WIPE_NE_SW by default. */
void scanstage_transition_set_wipe(struct scanstage_transition *transition,
                                   enum scanstage_wipe wipe);

/* How many updates it stays active for at its end, so that its last picture shows. 1 by default. */
void scanstage_transition_set_hold_frames(struct scanstage_transition *transition, int frames);

/* Makes a wipe's time advance in whole steps, carrying the rest. 0, the default, is off. */
void scanstage_transition_set_sub_step(struct scanstage_transition *transition, double ms);

#ifdef __cplusplus
}
#endif

#endif
