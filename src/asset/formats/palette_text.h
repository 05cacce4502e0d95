#ifndef ASSET_FORMATS_PALETTE_TEXT_H
#define ASSET_FORMATS_PALETTE_TEXT_H

#include "base/error.h"
#include "draw/palette.h"

#define PALETTE_FORMATS "a palette is a GIMP .gpl, a JASC .pal, a .hex or a PNG file"

/* Fills an empty palette from any of the text formats. If one line is at fault, sets `*line`. */
bool palette_parse(struct palette *palette, const char *text, int *line, struct error *error);

#endif
