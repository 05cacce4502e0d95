#ifndef TEXT_INSTALLED_H
#define TEXT_INSTALLED_H

#include "text/font.h"

/* The system's fonts, from Fontconfig. It is loaded for each question, which can take seconds. */

struct font_wish {
	struct cluster cluster;
	bool is_emoji, is_bold;
};

/* Before any other call. There then seem to be none. */
void installed_fonts_disable(void);
void installed_fonts_finish(void);

/* `found` is borrowed, or NULL if none will do. Returns false while the search goes on. */
bool installed_font_for(const struct font_wish *wish, struct font **found);

/* On any thread, which it blocks: a family, with or without a style. It takes no substitute. */
struct font *installed_font_open(const char *name, struct error *error);
/* Those in use and the last few others, so that texts share them. It lends a font, or NULL. */
struct font *installed_font_recall(const char *name);
void installed_font_remember(const char *name, struct font *font);

#endif
