#ifndef RENDER_FRAME_CACHE_H
#define RENDER_FRAME_CACHE_H

#include "render/convert.h"
#include "render/import.h"
#include "render/unpack.h"

/*
 * Keeps the present frame of each changing picture in textures, as the atlas does for the rest.
 * Once a frame is replaced, its textures serve the next, of that picture or any other.
 */
struct frame_cache {
	const struct egl *egl;
	struct converter converter;
	struct list frames; /* most recently used first */
	uint64_t turn;      /* counts the lists that were drawn */
	byte_array staging;
	bool imports; /* dma-bufs */
	bool has_complained;
};

struct cached_frame {
	struct attachment attachment; /* on no image while it is free */
	struct list link;
	uint64_t last_used; /* a turn */
	struct pixel_shape {
		enum buffer_format format;
		int width, height;
	} shape;
	struct planes planes;  /* of YUV that was uploaded */
	struct texture colors; /* upright, premultiplied RGBA */
	bool has_planes, has_colors;
	bool is_refused; /* by the driver, which leaves the picture out */
	struct import import;
};

void frame_cache_init(struct frame_cache *cache, const struct egl *egl, struct batch *batch);
void frame_cache_finish(struct frame_cache *cache);

/*
 * Uploads the image's frame if need be, which may switch targets. With `takes_planes`, YUV may stay
 * as it is. Returns false if there is no memory.
 */
bool frame_cache_load(struct frame_cache *cache, struct image *image, bool takes_planes);
/* Whether it reads the buffer's `data`, with no try at importing it. */
bool frame_cache_uploads(const struct frame_cache *cache, const struct pixel_buffer *buffer);
/* NULL unless it was loaded. */
struct cached_frame *frame_cache_find(const struct frame_cache *cache, const struct image *image);

/* A changing picture's textures have no border, and hold nothing else. */
static inline struct rect frame_texels(const struct image *image, struct rect part)
{
	return rect_map(part, (struct rect){ 0, 0, image->width, image->height },
	                (struct rect){ 0, 0, image->stored_width, image->stored_height });
}

/* Once a list has got all its frames: frees the others, but for a few. */
void frame_cache_trim(struct frame_cache *cache);
/* Frees the frames that have not been used for `age` turns. Returns whether there were any. */
bool frame_cache_shed(struct frame_cache *cache, uint64_t age);
size_t frame_cache_bytes(const struct frame_cache *cache);

#endif
