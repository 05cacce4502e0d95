#ifndef DRAW_PIXEL_FONT_H
#define DRAW_PIXEL_FONT_H

#include "draw/image.h"

/* The cell of one character. A capital fills its top left 5x7, and descenders go 2 rows lower. */
#define PIXEL_FONT_ADVANCE 6
#define PIXEL_FONT_LINE_HEIGHT 10

/*
 * Draws UTF-8 text, white on clear, in the built-in font. '\n' starts a new line, and any other
 * character outside printable ASCII is one box. The image is a whole number of cells each way, and
 * at least one. NULL if the text is too large for memory.
 */
struct image *pixel_font_render(const char *text);

#endif
