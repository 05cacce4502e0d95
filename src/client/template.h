#ifndef CLIENT_TEMPLATE_H
#define CLIENT_TEMPLATE_H

#include <stdarg.h>

#include "base/array.h"
#include "base/error.h"

/* JSON text that is being written from formats, as scanstage_format describes. Zeroed, it is empty.
 */
struct json_text {
	ARRAY(char) bytes; /* followed by a zero, once anything has been added */
};

/* After a failure, the text is of no use. */
bool template_append(struct json_text *text, const char *format, va_list arguments,
                     struct error *error);

#endif
