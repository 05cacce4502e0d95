#ifndef ASSET_PICTURE_ORIENTATION_H
#define ASSET_PICTURE_ORIENTATION_H

#include "draw/image.h"

/* No more is read. The orientation comes early. */
#define MAX_EXIF_SIZE 65000

/* What makes a picture upright: first the flips, and then rows become columns. */
struct orientation {
	bool flip_x, flip_y, transpose;
};

/* Reads a JPEG's APP1 segment. False if it is not EXIF; a damaged one changes nothing. */
bool orientation_from_exif(struct orientation *orientation, const uint8_t *segment, unsigned size);

/* Reads the EXIF of other formats, which should lack that segment's signature but may have it. */
void orientation_from_chunk(struct orientation *orientation, const uint8_t *chunk, size_t size);

/* Turns an image with its frames and indices, sizes included. False if memory runs out. */
bool orientation_apply(struct orientation orientation, struct image *image);

#endif
