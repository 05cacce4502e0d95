#ifndef TEXT_FONT_H
#define TEXT_FONT_H

#include "base/array.h"
#include "base/error.h"
#include "draw/image.h"
#include "text/clusters.h"

#define MAX_FONTS 8     /* in a list of fallbacks */
#define MAX_GLYPH_EMS 4 /* a side; a larger outline is a fault in its font */
#define PIXEL_FONT_NAME "pixel"

/* How a font is drawn. One with a size of its own always has that size, and is magnified. */
struct strike {
	int size; /* pixels to the em */
	bool antialiased;
};

struct font_metrics {
	double ascent, line_height;
};

/* Characters of one font, script and direction, within the text that is their context. */
struct run {
	const uint32_t *text;
	size_t text_length, start, end;
	uint32_t script; /* an ISO 15924 tag */
	bool right_to_left;
};

struct shaped_glyph {
	uint32_t id;
	uint32_t cluster; /* the index of its first character */
	double advance, x, y;
	bool is_joined; /* it would differ if the run began here, or the glyph before it would */
};

struct shaped_glyphs {
	ARRAY(struct shaped_glyph) list;
};

/* A picture, and where its top left is from the pen on the baseline. */
struct glyph {
	struct image *image; /* NULL if it has no ink */
	int left, top;
	bool is_color; /* a text's colour does not tint it */
};

/* A worker thread may make a font. Only the main thread uses one. */
struct font {
	struct resource resource;
	const struct font_type *type;
	uint64_t identity; /* equal for fonts with the same glyphs */
	int own_size;      /* of a bitmap font; 0 for one that takes any size */
	int largest_size;  /* of a font of colour pictures, which it shrinks; otherwise 0 */
	bool is_color, is_bold;
	bool is_named; /* by its family, or built in: not by a path */
};

struct font_type {
	bool (*has)(struct font *font, uint32_t character);
	struct font_metrics (*metrics)(struct font *font, struct strike strike);
	/* Appends glyphs in reading order. */
	void (*shape)(struct font *font, struct strike strike, const struct run *run,
	              struct shaped_glyphs *glyphs);
	/* The caller gets the image's reference. */
	struct glyph (*draw)(struct font *font, struct strike strike, uint32_t id);
};

static inline struct font *font_from_resource(struct resource *resource)
{
	return (struct font *)resource;
}

static inline bool font_has_all(struct font *font, struct cluster cluster)
{
	for (size_t i = 0; i < cluster.count; i++)
		if (!font->type->has(font, cluster.codes[i]) &&
		    !code_is_invisible(cluster.codes[i]))
			return false;
	return true;
}

/* A number that no other call returns, on any thread. */
uint64_t font_new_identity(void);

/* A TTF, OTF, BDF or PCF font. Takes over `bytes`, which are from malloc, even if it fails. */
struct font *font_from_bytes(uint8_t *bytes, size_t size, struct error *error);
/* The same from a file, which is mapped and not read. */
struct font *font_open(const char *path, struct error *error);
/* `index` chooses from a collection, and among a variable font's styles, as in FreeType. */
struct font *font_open_face(const char *path, int index, struct error *error);
/* The built-in font, borrowed. It has a box for each character that it lacks. */
struct font *font_pixel(void);

#endif
