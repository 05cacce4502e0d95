#ifndef TEXT_COLOR_GLYPH_H
#define TEXT_COLOR_GLYPH_H

#include <freetype/freetype.h>

#include "text/font.h"

/* From a slot with a BGRA bitmap, shrunk by `scale`, which is at most 1. */
struct glyph color_glyph_create(FT_GlyphSlot slot, double scale);

#endif
