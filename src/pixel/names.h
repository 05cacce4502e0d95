#ifndef PIXEL_NAMES_H
#define PIXEL_NAMES_H

#include <scanstage/buffer.h>

/* The formats that a screen can have, as settings and replies spell them. Ends with NULL. */
static const char *const format_names[] = {
	[SCANSTAGE_FORMAT_RGB565] = "rgb565",
	[SCANSTAGE_FORMAT_RGB332] = "rgb332",
	[SCANSTAGE_FORMAT_XRGB8888] = "xrgb8888",
	[SCANSTAGE_FORMAT_INDEXED8] = "indexed8",
	NULL,
};

#endif
