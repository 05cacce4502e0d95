#ifndef TEXT_BMFONT_H
#define TEXT_BMFONT_H

#include "text/font.h"

/* AngelCode's BMFont: a file of measurements, and pictures ("pages") that hold the glyphs. */

#define MAX_BMFONT_PAGES 64

struct bmfont_glyph {
	int code, page;
	int x, y, width, height; /* on the page */
	int left, top, advance;  /* `top` is from the top of the line */
};

struct bmfont_kerning {
	int first, second, amount;
};

/* The file of measurements. It has no `type`, and must be given its pages to be used. */
struct bmfont_file {
	struct font font;
	int line_height, base;
	char *pages[MAX_BMFONT_PAGES];         /* file names; NULL for a number that is not used */
	ARRAY(struct bmfont_glyph) glyphs;     /* sorted */
	ARRAY(struct bmfont_kerning) kernings; /* sorted */
};

/* NULL for any other font. */
static inline struct bmfont_file *bmfont_file_of(struct font *font)
{
	return font && !font->type ? (struct bmfont_file *)font : NULL;
}

/* `pages` has an image for each of the file's names. Makes references of its own. */
struct font *bmfont_create(struct bmfont_file *file, struct image *const *pages,
                           struct error *error);

/* For qsort and bsearch. */
int bmfont_compare_glyphs(const void *a, const void *b);
int bmfont_compare_kernings(const void *a, const void *b);

#endif
