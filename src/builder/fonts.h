#ifndef BUILDER_FONTS_H
#define BUILDER_FONTS_H

#include "server/transaction.h"

/* As build_read_file, for a font and its fallbacks, with the pages that they name. */
bool fonts_read(struct transaction *transaction, struct file_value *file);

#endif
