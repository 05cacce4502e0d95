#ifndef TEXT_GLYPH_CACHE_H
#define TEXT_GLYPH_CACHE_H

#include "text/font.h"

/* The process's most recently used glyphs, so that all texts share their images. */

/* The caller gets a reference to the image. It has none if all glyphs together take too much. */
struct glyph glyph_cache_get(struct font *font, struct strike strike, uint32_t id);
void glyph_cache_finish(void);

#endif
