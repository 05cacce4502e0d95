#ifndef OUTPUT_STATE_H
#define OUTPUT_STATE_H

#include "draw/region.h"
#include "output/buffer.h"

/* A buffer's size, and where the plane puts it. The rest of the screen is black. */
struct scanout {
	int width, height;
	struct box box; /* on the screen, and a whole number of times as wide and as high */
};

static inline bool scanout_equal(struct scanout a, struct scanout b)
{
	return a.width == b.width && a.height == b.height && box_equal(a.box, b.box);
}

/* One frame of an output. It is built, tested, and then committed whole. */
struct output_state {
	struct output_buffer *buffer;
	struct box box;
	struct region damage; /* of the buffer, since the frame before. Empty stands for all */
	struct scanstage_palette palette; /* if the viewer's format is INDEXED8 */

	/* Only if the buffer has a `picture`, which the plane may scale by any amount. */
	struct box source;
	bool is_smooth;
};

/* For a buffer with no `picture`. */
static inline struct scanout output_state_scanout(const struct output_state *state)
{
	return (struct scanout){ state->buffer->width, state->buffer->height, state->box };
}

#endif
