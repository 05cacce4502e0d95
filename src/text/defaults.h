#ifndef TEXT_DEFAULTS_H
#define TEXT_DEFAULTS_H

#include "text/font.h"

/* The process's default font and its fallbacks. Each is opened when a character first needs it. */

#define DEFAULT_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"
#define DEFAULT_FALLBACK_FONT "/usr/share/fonts/truetype/motoya-l-cedar/MTLc3m.ttf"

#define DEFAULT_FONTS (1 + MAX_FONTS)

/* Paths, families or PIXEL_FONT_NAME. */
struct font_names {
	const char *font;                 /* NULL: DEFAULT_FONT */
	const char *fallbacks[MAX_FONTS]; /* none: DEFAULT_FALLBACK_FONT */
	size_t fallback_count;
};

/* Optional, and before any text is laid out. The strings are borrowed. It looks families up. */
void default_fonts_init(const struct font_names *names);
/* Also lets go of all else that has been loaded for layouts. */
void default_fonts_finish(void);

/* Borrowed. The pixel font stands in if there is no other. */
struct font *default_font(void);
/* Borrowed: that font and then its fallbacks, below DEFAULT_FONTS. Any may be NULL. */
struct font *default_font_at(size_t index);

#endif
