#ifndef CLIENT_FRAME_FORMAT_H
#define CLIENT_FRAME_FORMAT_H

#include "base/error.h"

#define MAX_FRAME_SIDE 2046
#define FRAME_PALETTE_BYTES 1024

/* A way in which a program may give its pixels. _pixels.py has the same table. */
struct frame_format {
	const char *names;  /* with spaces between */
	const char *shared; /* the format in which the daemon gets them */
	const char *order;  /* of a pixel's bytes, if they must be moved; or NULL */
	int bytes;          /* of a pixel of the first plane */
	int across, down;   /* the pixels that share a U and a V; 0 if there are none */
	bool has_alpha_plane, has_palette;
};

/* NULL past the last. */
const struct frame_format *frame_format_at(size_t index);
/* Also checks the size. */
const struct frame_format *frame_format_find(const char *name, int width, int height,
                                             struct error *error);

/* With no padding: as the program has it, and as the daemon gets it. */
size_t frame_size(const struct frame_format *format, int width, int height);
size_t frame_shared_size(const struct frame_format *format, int width, int height);

bool frame_check_stride(const struct frame_format *format, int width, size_t stride,
                        struct error *error);
/* From the one to the other. A `stride` of 0 means no padding. */
void frame_copy(const struct frame_format *format, uint8_t *to, const uint8_t *from, int width,
                int height, size_t stride);

#endif
