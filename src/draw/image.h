#ifndef DRAW_IMAGE_H
#define DRAW_IMAGE_H

#include <stdint.h>

#include "base/array.h"
#include "base/resource.h"
#include "draw/attachment.h"
#include "draw/pixel_buffer.h"

/* The largest texture or target of a GLES 2.0 Raspberry Pi, which we keep to everywhere. */
#define MAX_TEXTURE_SIZE 2048
/* An image is kept in pieces of up to this size, each with a border of one texel. */
#define MAX_PIECE_SIZE (MAX_TEXTURE_SIZE - 2)

/* A photograph is shrunk to this area. Of any picture with more, only parts get textures. */
#define MAX_STORED_PIXELS (INT64_C(2048) * 2048)
#define MAX_EXACT_PIXELS (INT64_C(8192) * 8192)

#define INDICES_PER_PIXEL 4
/* So that the indices of a frame fit in one piece of a texture. */
#define MAX_INDEXED_HEIGHT MAX_PIECE_SIZE
#define MAX_INDEXED_WIDTH (INDICES_PER_PIXEL * MAX_INDEXED_HEIGHT)

struct image_frame {
	struct image *image; /* the first, for each frame of a stream */
	int64_t end;         /* from the start of the first frame */
};

enum image_detail {
	DETAIL_ENOUGH,
	DETAIL_COMING,  /* it is being decoded */
	DETAIL_LACKING, /* there has been no memory for that */
};

/* The file of a photograph that is stored smaller than it may be, to decode it again. */
struct image_original {
	/* A `width` of 0 asks for every pixel. */
	enum image_detail (*enlarge)(struct image_original *original, int width);
	void (*release)(struct image_original *original);
	bool is_drawing; /* it has any size, and `enlarge` is told of each that is wanted */
};

/* Where something is in an animation. Zeroed, it stands on the first frame. */
struct frame_cue {
	int index;
	int next;  /* the same if it stands still */
	int first; /* to which it will come round */
	bool is_backwards;
};

typedef ARRAY(struct resource *) resource_array;

/* Decodes the frames of a long animation as they are wanted. */
struct image_stream {
	/*
	 * Lends the frame, or else a near one until that comes. Adds references to `held`, and what
	 * the cue needs is kept for as long as they are.
	 */
	enum image_detail (*cue)(struct image_stream *stream, struct frame_cue cue,
	                         resource_array *held, struct image **frame);
	void (*release)(struct image_stream *stream);
	bool holds_file;
};

/* A decoded picture. It keeps its pixels, so any renderer can upload it at any time. */
struct image {
	struct resource resource;
	int width, height;                /* the size in the file, which is what clients see */
	int stored_width, stored_height;  /* smaller if the picture was shrunk on load */
	uint8_t *pixels;                  /* packed rows of premultiplied R, G, B, A bytes */
	struct palette *palette;          /* of an indexed file, with its transparency; or NULL */
	struct image *indices;            /* a byte each, as pixels; NULL if it was shrunk */
	ARRAY(struct image_frame) frames; /* none if it is still; the first is the image itself */
	int plays;                        /* how often the frames are run through; 0: for ever */
	bool is_frame;                    /* of an animation, so it will soon be wanted again */
	bool is_fleeting;                 /* a frame of a stream, which the next soon replaces */
	bool is_lossy;                    /* as its file is, so it is no pixel art */
	bool has_fitted;                  /* in texture memory, which is costly to try again */
	bool is_judged, is_photograph;    /* see image_is_photograph */
	char *path;                       /* of its file, for messages; NULL if it has none */
	struct image_original *original;  /* or NULL */
	struct image_stream *stream;      /* or NULL */
	struct image *coarse;             /* see image_coarse */
	struct pixel_buffer *buffer;      /* of a changing picture, in place of `pixels` */
	struct resource *video;           /* the struct media whose first frame it is; or NULL */
	uint64_t serial;                  /* a new one with each buffer */
	struct list attachments;          /* attachment.link */
};

/* A clear image with one reference, or NULL if there is no memory for its pixels. */
struct image *image_create(int width, int height);

/* A changing picture with one reference, which shows `buffer` stretched to its size. */
struct image *image_from_buffer(struct pixel_buffer *buffer, int width, int height);
/* Gives it its next frame, and keeps a reference to that. */
void image_set_buffer(struct image *image, struct pixel_buffer *buffer);

/* Makes a picture indexed, with room for indices if it can keep them. False if memory runs out. */
bool image_set_palette(struct image *image, const struct color *colors, int count);

/*
 * Appends a frame that lasts `duration`, which is above 0. The first is `image` itself. Each later
 * one is a still of the same size, whose reference is taken over, or in a stream `image` again.
 */
void image_add_frame(struct image *image, struct image *frame, int64_t duration);

/*
 * Says that it is drawn with `scale` pixels for each of its file's. One that `is_cut` needs them
 * all, or its frames and tiles would run into their neighbours.
 */
enum image_detail image_want(struct image *image, double scale, bool is_cut);
/* Gives a still the pixels of `larger`, whose reference is taken over. Its own become coarse. */
void image_enlarge(struct image *image, struct image *larger);
/*
 * Lends a smaller copy, which costs little to make, to draw in its place. NULL if it is tiny,
 * or changing.
 */
struct image *image_coarse(struct image *image);
void image_drop_coarse(struct image *image);

static inline bool image_is_animated(const struct image *image)
{
	return image->frames.count > 1;
}

static inline bool image_can_be_exact(const struct image *image)
{
	return (int64_t)image->width * image->height <= MAX_EXACT_PIXELS;
}

/* Whether only the parts that are drawn get textures. Such an image is stored exactly. */
static inline bool image_is_large(const struct image *image)
{
	return (int64_t)image->stored_width * image->stored_height > MAX_STORED_PIXELS &&
	       image->stored_width == image->width && image->stored_height == image->height;
}

/* The index of the frame that an animated image shows `elapsed` after it began to play. */
int image_frame_at(const struct image *image, int64_t elapsed);

static inline struct image *image_from_resource(struct resource *resource)
{
	return (struct image *)resource;
}

#endif
