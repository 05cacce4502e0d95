#ifndef RENDER_CONVERT_H
#define RENDER_CONVERT_H

#include "render/batch.h"

/* The programs of convert.frag. */
enum conversion {
	CONVERT_YUV,
	CONVERT_YUV_ROUNDED, /* to RGB565, straight into an output's buffer */
	CONVERT_YUVA,
	CONVERT_EXTERNAL,
	CONVERT_EXTERNAL_ALPHA,
	CONVERSIONS,
};

struct planes {
	struct texture luma, chroma; /* see unpack.h */
};

/* Draws pixel buffers that are not RGBA yet. */
struct converter {
	struct batch *batch;
	struct program programs[CONVERSIONS]; /* each made when it is first wanted */
	struct texture thresholds;
	int scanout_bits; /* of a pixel of the output's buffers */
	bool dithers;     /* when it rounds */
};

void converter_init(struct converter *converter, struct batch *batch);
void converter_finish(struct converter *converter);

/*
 * Readies the batch for quads that replace what is under them, and on which the upright picture
 * reaches from 0 to 1. Flush it after them. Returns false if the driver refuses the program.
 */
bool converter_use(struct converter *converter, enum conversion conversion,
                   const struct pixel_buffer *buffer, struct planes *planes, bool smooth);
/* Draws all of the picture on `to`, with no smoothing. */
void converter_run(struct converter *converter, enum conversion conversion,
                   const struct pixel_buffer *buffer, struct planes *planes, struct texture *to);

#endif
