#ifndef TEXT_DEFAULTS_H
#define TEXT_DEFAULTS_H

#include "text/font.h"

/* The process's default font and its fallbacks. Each is opened when a character first needs it. */

#define DEFAULT_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"
#define DEFAULT_FALLBACK_FONT "/usr/share/fonts/truetype/motoya-l-cedar/MTLc3m.ttf"

/* Paths, or PIXEL_FONT_NAME. */
struct font_names {
	const char *font;                 /* NULL: DEFAULT_FONT */
	const char *fallbacks[MAX_FONTS]; /* none: DEFAULT_FALLBACK_FONT */
	size_t fallback_count;
};

/* Optional, and before any text is laid out. The strings are borrowed. */
void default_fonts_init(const struct font_names *names);
void default_fonts_finish(void);

/* Both are borrowed. The pixel font stands in if there is no other. */
struct font *default_font(void);
struct font *default_font_for(uint32_t character);

#endif
