#ifndef ASSET_PICTURE_PICTURE_H
#define ASSET_PICTURE_PICTURE_H

#include "asset/decoder.h"
#include "asset/picture/color_profile.h"
#include "asset/picture/orientation.h"
#include "asset/picture/shrinker.h"

/* An image being built from the rows that a file format's reader hands over. */
struct picture;

struct picture_header {
	uint32_t width, height; /* as the rows lie, before the orientation */
	bool in_order;          /* whole rows come from top to bottom, which takes less memory */
	bool is_lossy;          /* then it is also in order, opaque and still */
	struct orientation orientation;
	int max_reduction;  /* the reader can itself divide the size by powers of two up to this */
	bool scales_itself; /* then it is in order, and its rows come at picture_stored_size */
	bool is_drawing;    /* it scales itself, and may be stored larger than it is */
	size_t memory;      /* what the reader takes, besides a few rows */
	int frames, plays;  /* if the format has frames */
	bool is_streamed;   /* the reader hands over only the first, and gives the image a stream */
};

/* Called once the header is read; the reader fails if this does. */
bool picture_begin(struct picture *picture, const struct picture_header *header,
                   struct error *error);
/* After picture_begin: what the reader must divide both sides by, rounding up. */
int picture_reduction(const struct picture *picture);
void picture_stored_size(const struct picture *picture, int *width, int *height);
/* After picture_begin: the file's ICC profile, by which its colours are converted at the end. */
void picture_set_profile(struct picture *picture, const void *icc, size_t size);
/* Where the reader of a lossy file must put a row to add it: in `own`, or where it saves a copy. */
uint8_t *picture_place_for_row(struct picture *picture, int y, uint8_t *own);
/* Takes straight alpha and overwrites `row->pixels`. The reader fails if this does. */
bool picture_add_row(struct picture *picture, const struct picture_row *row, struct error *error);
/* After the rows of each frame, if the header counts frames. The reader fails if this does. */
bool picture_end_frame(struct picture *picture, int64_t duration, struct error *error);

/* Lends the image, after picture_end_frame. */
struct image *picture_image(const struct picture *picture);
/* If so, picture_begin will fail, and a reader need not count all the frames of a long file. */
bool picture_wants_only_header(const struct picture *picture);

/* For an indexed file, after picture_begin. The reader fails if this does. */
bool picture_set_palette(struct picture *picture, const struct color *colors, int count,
                         struct error *error);
/* As picture_add_row, with a byte for each pixel at the start of a buffer with room for four. */
bool picture_add_indices(struct picture *picture, const struct picture_row *row,
                         struct error *error);

/* At the size that the query asks for. Returns the only reference, or NULL. */
struct image *picture_decode(const struct asset_input *input, struct error *error);
bool picture_is_slow(const struct asset_input *input);
/* Whether it is best kept as its file, with only as many pixels as the query asks for. */
bool picture_is_photograph(const struct asset_input *input);
/* Whether the file starts as one of the formats does. */
bool picture_is_known(const struct asset_input *input);
/* Whether it starts as any picture or video does, even one that cannot be read. */
bool picture_has_signature(const struct asset_input *input);
/* Whether scanstage-media reads it, so that even its header is not quick to get. */
bool picture_needs_helper(const struct asset_input *input);
/* Whether it can be drawn at any size. */
bool picture_is_drawing(const struct asset_input *input);
/* Whether it starts as a video does. */
bool picture_is_video(const struct asset_input *input);
/* Fills an empty palette with an indexed file's own, or with any other's colours as they come. */
bool picture_read_colors(struct palette *palette, const struct asset_input *input,
                         struct error *error);

/* The readers. Each hands over every pixel of every frame exactly once. */
typedef bool picture_reader(struct picture *picture, const struct asset_input *input,
                            struct error *error);
picture_reader picture_read_png, picture_read_jpeg, picture_read_gif;
picture_reader picture_read_webp, picture_read_heif, picture_read_bmp, picture_read_svg;

/* By the file's content; or NULL, and an error that says what the file is instead. */
picture_reader *picture_find_reader(const struct asset_input *input, struct error *error);

#endif
