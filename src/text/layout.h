#ifndef TEXT_LAYOUT_H
#define TEXT_LAYOUT_H

#include "draw/list.h"
#include "text/font.h"

#define MAX_TEXT_SIZE 1024
#define DEFAULT_TEXT_SIZE 16

/* For the first three, the value is twice the share of the spare room that goes before the text. */
enum text_align {
	ALIGN_LEFT, /* or top */
	ALIGN_CENTER,
	ALIGN_RIGHT, /* or bottom */
	ALIGN_START, /* the side that each paragraph runs from */
	ALIGN_END,
};

struct text_style {
	struct font *fonts[MAX_FONTS + 1]; /* ends with NULL; the default ones come after */
	int size;                          /* 0: that of text_default_size */
	double width, height;              /* INFINITY: as the text needs */
	double line_spacing;
	enum text_align align, valign;
	bool shrink, smooth;
	bool is_marked; /* see markup.h */
};

struct placed_glyph {
	struct image *image;
	struct rect area;
	bool smooth, is_color;
	bool follows_space; /* on its left */
	bool has_color;     /* from a tag */
	struct color color;
	uint32_t number; /* of its character, as a reader counts from 0 */
};

/* Empty when zeroed. It holds references to its images. */
struct text_layout {
	ARRAY(struct placed_glyph) glyphs;
	struct vec2 size;   /* of the box */
	struct rect bounds; /* of the ink, which may leave the box */
	size_t length;      /* of its text */
	double line_height;
	bool from_right; /* its first paragraph runs */
};

void text_layout_finish(struct text_layout *layout);

/* `reveal` is how many characters show, or NaN for all. */
static inline bool glyph_is_revealed(const struct placed_glyph *glyph, double reveal)
{
	return !(reveal < glyph->number + (1 - 1e-9));
}

/* With straight alpha. A glyph in colour, or with a tag, takes only the alpha of `color`. */
static inline struct draw_quad glyph_quad(const struct placed_glyph *glyph, struct color color)
{
	if (glyph->has_color)
		color = color_multiply(glyph->color, (struct color){ 255, 255, 255, color.a });
	return (struct draw_quad){
		.shape = glyph->area,
		.paint = { FILL_IMAGE,
		           glyph->is_color ? (struct color){ 255, 255, 255, color.a } : color,
		           .image = glyph->image,
		           .source = { 0, 0, glyph->image->width, glyph->image->height } },
		.smooth = glyph->smooth,
	};
}

/* Lays out a text in steps, each a small part of a frame. */
struct text_setter;

/* `layout` stays as it is until the last step. Gives NULL if other layouts have all the room. */
struct text_setter *text_setter_create(struct text_layout *layout, const char *text,
                                       const struct text_style *style);
void text_setter_destroy(struct text_setter *setter);
/* Returns true once it has replaced the layout, and must not be called again. */
bool text_setter_step(struct text_setter *setter);
/* While it is, steps get nowhere: a font or a dictionary is loading in the background. */
bool text_setter_is_waiting(const struct text_setter *setter);
/* Takes the steps that settle the size of the box, which draw no glyph. False if it must wait. */
bool text_setter_measure(struct text_setter *setter, struct vec2 *size);

/* Without a layout: the most that the box's `size` can be, and `bounds` around any ink. */
bool text_guess_extent(const char *text, const struct text_style *style, struct vec2 *size,
                       struct rect *bounds);

/* For a style that holds references to its fonts. */
void text_style_assign(struct text_style *style, const struct text_style *from);
bool text_style_equal(const struct text_style *a, const struct text_style *b);
/* `font` may be NULL, for the default one. */
int text_default_size(const struct font *font);

#endif
