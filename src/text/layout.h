#ifndef TEXT_LAYOUT_H
#define TEXT_LAYOUT_H

#include "draw/geometry.h"
#include "text/font.h"

#define MAX_TEXT_SIZE 1024
#define DEFAULT_TEXT_SIZE 16

/* The value is twice the share of the spare room that goes before the text. */
enum text_align {
	ALIGN_START,
	ALIGN_CENTER,
	ALIGN_END,
};

struct text_style {
	struct font *fonts[MAX_FONTS + 1]; /* ends with NULL; the default ones come after */
	int size;                          /* 0: that of text_default_size */
	double width, height;              /* INFINITY: as the text needs */
	double line_spacing;
	enum text_align align, valign;
	bool shrink, smooth;
};

struct placed_glyph {
	struct image *image;
	struct rect area;
	bool smooth;
};

/* Empty when zeroed. It holds references to its images. */
struct text_layout {
	ARRAY(struct placed_glyph) glyphs;
	struct vec2 size;   /* of the box */
	struct rect bounds; /* of the ink, which may leave the box */
	size_t length;      /* of its text */
	bool is_put_off;    /* left empty, since other layouts have all the room */
};

/* Replaces what the layout had. */
void text_layout_set(struct text_layout *layout, const char *text, const struct text_style *style);
void text_layout_finish(struct text_layout *layout);

bool text_style_equal(const struct text_style *a, const struct text_style *b);
/* `font` may be NULL, for the default one. */
int text_default_size(const struct font *font);

#endif
