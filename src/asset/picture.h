#ifndef ASSET_PICTURE_H
#define ASSET_PICTURE_H

#include "asset/decoder.h"
#include "asset/shrinker.h"

/* An image being built from the rows that a file format's reader hands over. */
struct picture;

/*
 * Called once the header is read; the reader fails if this does. `in_order` promises whole rows
 * from top to bottom, which takes less memory.
 */
bool picture_begin(struct picture *picture, uint32_t width, uint32_t height, bool in_order,
                   struct error *error);
/* Takes straight alpha and overwrites `row->pixels`. The reader fails if this does. */
bool picture_add_row(struct picture *picture, const struct picture_row *row, struct error *error);

/* For an indexed file, after picture_begin. The reader fails if this does. */
bool picture_set_palette(struct picture *picture, const struct color *colors, int count,
                         struct error *error);
/* As picture_add_row, with a byte for each pixel at the start of a buffer with room for four. */
bool picture_add_indices(struct picture *picture, const struct picture_row *row,
                         struct error *error);

/* Whether the file starts as one of the formats does. */
bool picture_is_known(const struct asset_input *input);
/* Fills an empty palette with an indexed file's own, or with any other's colours as they come. */
bool picture_read_colors(struct palette *palette, const struct asset_input *input,
                         struct error *error);

/* The readers. Each hands over every pixel exactly once. */
bool picture_read_png(struct picture *picture, const struct asset_input *input,
                      struct error *error);

#endif
