#ifndef ASSET_FORMATS_BMFONT_FILE_H
#define ASSET_FORMATS_BMFONT_FILE_H

#include "text/bmfont.h"

/* Both need a zero after the last byte. They know the text, XML and binary forms. */
bool bmfont_is_known(const char *bytes);
/* If one line is at fault, sets `*line`. */
struct bmfont_file *bmfont_parse(const char *bytes, size_t size, int *line, struct error *error);

#endif
