#ifndef SCANSTAGE_BUFFER_H
#define SCANSTAGE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* Pixels are little-endian words, laid out as in the DRM formats of the same names. */
enum scanstage_format {
	SCANSTAGE_FORMAT_RGB565,
	SCANSTAGE_FORMAT_RGB332,
	SCANSTAGE_FORMAT_XRGB8888,
	SCANSTAGE_FORMAT_INDEXED8, /* DRM's C8 */
	SCANSTAGE_FORMAT_GREY8,
};

/* Any index may be looked up, but only the first `count` (1 to 256) are ever chosen. */
struct scanstage_palette {
	int count;
	uint32_t colors[256]; /* 0xRRGGBB */
};

/* A view of pixels that somebody else owns. */
struct scanstage_buffer {
	void *pixels;
	int width, height;
	size_t stride; /* bytes from one row to the next */
	enum scanstage_format format;
	struct scanstage_palette *palette; /* INDEXED8 only. Writing the pixels writes it too. */
};

#endif
