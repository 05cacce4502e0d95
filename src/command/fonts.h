#ifndef COMMAND_FONTS_H
#define COMMAND_FONTS_H

#include "command/request.h"

/* As build_read_file, for a font and its fallbacks, with the pages that they name. */
bool fonts_read(struct request *request, struct file_value *file);

#endif
