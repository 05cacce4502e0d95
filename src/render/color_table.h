#ifndef RENDER_COLOR_TABLE_H
#define RENDER_COLOR_TABLE_H

#include <scanstage/buffer.h>

#define COLOR_TABLE_SIDE 64

/*
 * An entry of a palette for each colour of 6 bits a channel: one that lies in that cell if there is
 * any, or else the nearest to its centre. Distance is Euclidean, and the first of equals wins.
 */
struct color_table {
	uint8_t cells[COLOR_TABLE_SIDE][COLOR_TABLE_SIDE][COLOR_TABLE_SIDE]; /* blue, green, red */
};

void color_table_build(struct color_table *table, const struct scanstage_palette *palette);

/* The 216 web colours, then the 40 greys that make its ramp one of 46 even steps. */
void color_table_default_palette(struct scanstage_palette *palette);

#endif
