#ifndef SCANSTAGE_BUFFER_H
#define SCANSTAGE_BUFFER_H

#include <stddef.h>

/* Pixels are little-endian words, laid out as in the DRM formats of the same names. */
enum scanstage_format {
	SCANSTAGE_FORMAT_RGB565,
	SCANSTAGE_FORMAT_RGB332,
	SCANSTAGE_FORMAT_XRGB8888,
	SCANSTAGE_FORMAT_GREY8,
};

/* A view of pixels that somebody else owns. */
struct scanstage_buffer {
	void *pixels;
	int width, height;
	size_t stride; /* bytes from one row to the next */
	enum scanstage_format format;
};

#endif
