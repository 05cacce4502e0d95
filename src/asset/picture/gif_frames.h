#ifndef ASSET_PICTURE_GIF_FRAMES_H
#define ASSET_PICTURE_GIF_FRAMES_H

#include "asset/picture/gif_stream.h"
#include "base/array.h"
#include "draw/color.h"
#include "draw/geometry.h"

struct gif_frame {
	off_t offset; /* in the file */
	int64_t duration;
	struct box area; /* the part of it that is on the canvas */
	int disposal;
	bool is_opaque;
};

/* What is known of a GIF without decompressing it, so its frames can be read in any order. */
struct gif {
	int width, height, plays;
	ARRAY(struct gif_frame) frames;
};

/*
 * The caller frees `frames`, even after a failure. With `is_glance`, it stops once it is clear that
 * the GIF is long.
 */
bool gif_scan(struct gif *gif, const struct asset_input *input, bool is_glance,
              struct error *error);
/* Whether it has too many pixels to keep all its frames. */
bool gif_is_long(const struct gif *gif);

static inline size_t gif_canvas_bytes(const struct gif *gif)
{
	return (size_t)gif->width * (size_t)gif->height * sizeof(struct color);
}

/* Paints a frame over what the canvas has. Its pixels stay opaque or all zero. */
bool gif_paint(const struct gif *gif, int index, struct gif_stream *stream, struct color *canvas);
/* Clears a frame's area, if that is how it is disposed of. */
void gif_dispose(const struct gif *gif, int index, struct color *canvas);
/* The latest frame from which a clear canvas leads to the same picture at `index`. */
int gif_find_start(const struct gif *gif, int index);

#endif
