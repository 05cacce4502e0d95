#ifndef TOOLS_VIEW_PICTURE_H
#define TOOLS_VIEW_PICTURE_H

#include <jansson.h>

#include "base/error.h"

struct point {
	double x, y;
};

/* A screenshot, turned so that it stands as the stage does. */
struct picture {
	int width, height;
	uint32_t *pixels;                /* packed XRGB8888 */
	int square_width, square_height; /* its shape on the glass */
	int quarter_turns;               /* by which the daemon turns it, clockwise */
};

/* `shot` is the result of a raw `screenshot`, and `data` stands for its member of that name. */
struct picture *picture_create(json_t *shot, const char *data, size_t length, struct error *error);
void picture_destroy(struct picture *picture);

/* From a place on the picture, 0 to 1 each way, to the pixels of the screenshot. */
struct point picture_to_screen(const struct picture *picture, struct point place);

#endif
