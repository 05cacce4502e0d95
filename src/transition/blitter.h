#ifndef TRANSITION_BLITTER_H
#define TRANSITION_BLITTER_H

#include "base/util.h"
#include "pixel/word.h"
#include "transition/timer.h"

/* The most pixels in a run. */
#define BLITTER_RUN 2048

/* Every frame is a mix of two layers, of which one may be the cover colour. */
enum layer {
	LAYER_OLD,
	LAYER_NEW,
};

/* Pixels `begin` up to `end` of row `y`, to be written at `to` in the blitter's format. */
struct run {
	uint8_t *to;
	int y, begin, end;
};

/* What the types share: it reads the layers, and takes what they paint to the destination. */
struct blitter {
	const struct scanstage_transition *transition;
	unsigned position; /* 0 to TRANSITION_WHOLE */
	int width, height;
	enum scanstage_format format; /* of the layers */
	size_t pixel_size;

	const struct scanstage_buffer *to;
	const struct scanstage_buffer *pictures[2]; /* by layer, and NULL for the cover */
	const struct scanstage_buffer *picture;     /* the first of them that is not NULL */
	bool covered;                               /* one layer is the cover */
	uint32_t cover;                             /* its pixel */
	bool maps;        /* the new picture has another palette than the old one */
	uint8_t map[256]; /* from the one to the other */

	bool in_place;
	bool staged;    /* runs are painted in `staging`, and then converted */
	bool backwards; /* runs come from the bottom right */
	struct pixel_converter converter;
	_Alignas(32) uint8_t staging[BLITTER_RUN * sizeof(uint32_t)];
	/* The cover, or mapped indices. */
	_Alignas(32) uint8_t scratch[BLITTER_RUN * sizeof(uint32_t)];
};

/* The buffers are valid and not empty. Writes the palette of an indexed `to`. */
void blitter_init(struct blitter *blitter, const struct scanstage_transition *transition,
                  const struct scanstage_buffer *to, const struct scanstage_buffer *old_picture,
                  const struct scanstage_buffer *new_picture);

/* Shows an indexed picture with `weight` of the new layer, by its palette. Needs a cover. */
void blitter_fade_palette(struct blitter *blitter, unsigned weight);

/* Says that the picture moves, and which way, so that in place no pixel is lost before its use. */
void blitter_expect_motion(struct blitter *blitter, bool right_or_down);

/* Delivers `run`, which starts zeroed, and moves it on. Returns false after the last. */
bool blitter_next(struct blitter *blitter, struct run *run);

#define run_for_each(name, blitter) for (struct run name = { 0 }; blitter_next(blitter, &(name));)

static inline enum layer blitter_picture_layer(const struct blitter *blitter)
{
	return blitter->pictures[LAYER_OLD] ? LAYER_OLD : LAYER_NEW;
}

/* Up to BLITTER_RUN pixels of a layer. They last until that layer is next read. */
static inline const uint8_t *blitter_read(struct blitter *blitter, enum layer layer, int x, int y,
                                          int count)
{
	if (!blitter->pictures[layer])
		return blitter->scratch;
	const uint8_t *pixels =
		pixel_row(blitter->pictures[layer], y) + (size_t)x * blitter->pixel_size;
	if (layer == LAYER_OLD || !blitter->maps)
		return pixels;
	for (int i = 0; i < count; i++)
		blitter->scratch[i] = blitter->map[pixels[i]];
	return blitter->scratch;
}

/* Paints what `run` has of `begin` up to `end` with a layer, moved by `dx` and `dy`. */
static inline void blitter_move(struct blitter *blitter, const struct run *run, int begin, int end,
                                enum layer layer, int dx, int dy)
{
	begin = MAX(begin, run->begin);
	end = MIN(end, run->end);
	if (begin >= end)
		return;
	uint8_t *to = run->to + (size_t)(begin - run->begin) * blitter->pixel_size;
	const uint8_t *from = blitter_read(blitter, layer, begin - dx, run->y - dy, end - begin);
	if (to != from)
		memcpy(to, from, (size_t)(end - begin) * blitter->pixel_size);
}

static inline void blitter_copy(struct blitter *blitter, const struct run *run, int begin, int end,
                                enum layer layer)
{
	blitter_move(blitter, run, begin, end, layer, 0, 0);
}

#endif
