#ifndef ASSET_FORMATS_FONT_FILE_H
#define ASSET_FORMATS_FONT_FILE_H

#include "text/font.h"

/* What comes of looking for an installed font by name. */
struct font_search {
	struct resource resource;
	struct font *font; /* or NULL, and an error */
	struct error error;
};

#endif
