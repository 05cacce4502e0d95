#ifndef TRANSITION_PAINTER_H
#define TRANSITION_PAINTER_H

#include "base/util.h"
#include "pixel/word.h"
#include "transition/timer.h"

/* The most pixels in a run. */
#define PAINTER_RUN 2048

/* Every frame is a mix of two layers, of which one may be the cover colour. */
enum layer {
	LAYER_OLD,
	LAYER_NEW,
};

/* Pixels `begin` up to `end` of row `y`, to be written at `to` in the painter's format. */
struct run {
	uint8_t *to;
	int y, begin, end;
};

/* What the types share: it reads the layers, and takes what they paint to the destination. */
struct painter {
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
	_Alignas(32) uint8_t staging[PAINTER_RUN * sizeof(uint32_t)];
	/* The cover, or mapped indices. */
	_Alignas(32) uint8_t scratch[PAINTER_RUN * sizeof(uint32_t)];
};

/* The buffers are valid and not empty. Writes the palette of an indexed `to`. */
void row_painter_init(struct painter *painter, const struct scanstage_transition *transition,
                      const struct scanstage_buffer *to, const struct scanstage_buffer *old_picture,
                      const struct scanstage_buffer *new_picture);

/* Shows an indexed picture with `weight` of the new layer, by its palette. Needs a cover. */
void painter_fade_palette(struct painter *painter, unsigned weight);

/* Says that the picture moves, and which way, so that in place no pixel is lost before its use. */
void painter_expect_motion(struct painter *painter, bool right_or_down);

/* Delivers `run`, which starts zeroed, and moves it on. Returns false after the last. */
bool painter_next(struct painter *painter, struct run *run);

#define run_for_each(name, painter) for (struct run name = { 0 }; painter_next(painter, &(name));)

static inline enum layer painter_picture_layer(const struct painter *painter)
{
	return painter->pictures[LAYER_OLD] ? LAYER_OLD : LAYER_NEW;
}

/* Up to PAINTER_RUN pixels of a layer. They last until that layer is next read. */
static inline const uint8_t *painter_read(struct painter *painter, enum layer layer, int x, int y,
                                          int count)
{
	if (!painter->pictures[layer])
		return painter->scratch;
	const uint8_t *pixels =
		pixel_row(painter->pictures[layer], y) + (size_t)x * painter->pixel_size;
	if (layer == LAYER_OLD || !painter->maps)
		return pixels;
	for (int i = 0; i < count; i++)
		painter->scratch[i] = painter->map[pixels[i]];
	return painter->scratch;
}

/* Paints what `run` has of `begin` up to `end` with a layer, moved by `dx` and `dy`. */
static inline void painter_move(struct painter *painter, const struct run *run, int begin, int end,
                                enum layer layer, int dx, int dy)
{
	begin = MAX(begin, run->begin);
	end = MIN(end, run->end);
	if (begin >= end)
		return;
	uint8_t *to = run->to + (size_t)(begin - run->begin) * painter->pixel_size;
	const uint8_t *from = painter_read(painter, layer, begin - dx, run->y - dy, end - begin);
	if (to != from)
		memcpy(to, from, (size_t)(end - begin) * painter->pixel_size);
}

static inline void painter_copy(struct painter *painter, const struct run *run, int begin, int end,
                                enum layer layer)
{
	painter_move(painter, run, begin, end, layer, 0, 0);
}

#endif
