#ifndef TOOLS_PICTURE_H
#define TOOLS_PICTURE_H

#include "tools/connection.h"

#define NO_PICTURE "the daemon's answer holds no picture"

/* A screenshot, turned so that it stands as the stage does. */
struct picture {
	int width, height;
	int square_width, square_height; /* its shape on the display */
	int quarter_turns;               /* by which the daemon turns it, clockwise */
	uint32_t pixels[];               /* packed XRGB8888 */
};

/* Both return a picture to free(). */

/* From the answer to a raw `screenshot`. NULL if that holds no picture. */
struct picture *picture_from_screenshot(const struct connection *connection);
/* In square pixels, at 1/`factor` of its size, and with X as 0. */
struct picture *picture_shrink(const struct picture *picture, int factor);

#endif
