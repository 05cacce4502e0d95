#ifndef CLIENT_TEMPLATE_H
#define CLIENT_TEMPLATE_H

#include <stdarg.h>

#include "base/error.h"
#include "base/json_text.h"

/* Appends a format, as scanstage_format describes. After a failure, the text is of no use. */
bool template_append(struct json_text *text, const char *format, va_list arguments,
                     struct error *error);

#endif
