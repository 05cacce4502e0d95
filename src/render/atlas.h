#ifndef RENDER_ATLAS_H
#define RENDER_ATLAS_H

#include "draw/image.h"
#include "render/packer.h"
#include "render/texture.h"

/*
 * Keeps images in textures. Small ones share pages, so that they draw in one batch, and one that
 * is too long for a texture is cut into pieces. Of a large one, it keeps only the parts that are
 * asked for, each as if it were an image.
 */
struct atlas {
	struct list pages;  /* least recently used first */
	struct list *parts; /* a hash table of their entries; NULL until there is one */
	size_t bytes, budget;
	GLenum shared_format; /* see texture_format_for_sprites */
	uint64_t frame;
	int64_t deadline; /* after which this frame puts off what uploads it can */
	size_t refused; /* the fewest bytes that the driver had no memory for in this frame, or 0 */
	struct texture white; /* stands in for a shared page when there is no memory for one */
	ARRAY(uint32_t) staging;
};

struct atlas_page {
	struct list link;
	struct texture texture;
	bool shared;        /* if so, it has white at ATLAS_WHITE for plain colours to use */
	bool animated;      /* it has been given a frame of an animation */
	bool fleeting;      /* of a stream, so the next may have its texture */
	uint64_t last_used; /* an atlas.frame */
	struct packer packer;
	struct list pieces;
	size_t bytes, used_area, live_area;
};

#define ATLAS_WHITE ((struct rect){ 1.5, 1.5, 1, 1 })

struct atlas_piece {
	struct list link;
	struct atlas_entry *entry;
	struct atlas_page *page;
	struct rect part;   /* of the image, in the pixels of its file */
	struct rect texels; /* where that is on the page */
	size_t area;
	struct box stored, room; /* the first in stored pixels, and the second with its border */
	uint64_t missing;        /* a bit for each band of rows that is not uploaded yet */
};

struct atlas_entry {
	struct attachment attachment;
	struct list link; /* in atlas.parts, if it is for a part */
	uint64_t serial;  /* of that part's image */
	uint64_t late_in; /* the last frame that had to do without it */
	bool is_complete;
	size_t count;
	struct atlas_piece pieces[];
};

enum atlas_outcome {
	ATLAS_LOADED,
	ATLAS_LATE, /* a later frame goes on with it */
	ATLAS_NO_MEMORY,
};

void atlas_init(struct atlas *atlas, GLenum shared_format);
void atlas_finish(struct atlas *atlas);

/*
 * Uploads the image if need be, and keeps it for this frame. Past the deadline, a large one gets
 * only the rows of `source`, or nothing if it `may_be_late`.
 */
enum atlas_outcome atlas_load(struct atlas *atlas, struct image *image, struct rect source,
                              bool may_be_late);
/* The image's, or else that of a coarse copy. NULL unless one is loaded. */
const struct atlas_entry *atlas_find(const struct atlas *atlas, const struct image *image);
/* These two are for a part, of up to MAX_PIECE_SIZE, of an image that is stored exactly. */
enum atlas_outcome atlas_load_part(struct atlas *atlas, struct image *image, struct box part,
                                   int64_t deadline);
const struct atlas_entry *atlas_find_part(const struct atlas *atlas, const struct image *image,
                                          struct box part);
/* Any texture with white at ATLAS_WHITE. */
struct texture *atlas_white(struct atlas *atlas);
/* Whether the image has its textures, or could have another's in their place. */
bool atlas_surely_holds(const struct atlas *atlas, const struct image *image);
/* Whether the driver has memory for a picture of this size now. */
bool atlas_could_hold(int width, int height);

/* Frees the pages whose images have mostly gone. */
void atlas_begin_frame(struct atlas *atlas);
/* Once the frame has got all its images: frees other pages, as far as the budget asks. */
void atlas_trim(struct atlas *atlas);
/* Frees the pages that have not been used for `age` frames. Returns whether there were any. */
bool atlas_shed(struct atlas *atlas, uint64_t age);

#endif
