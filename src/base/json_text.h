#ifndef BASE_JSON_TEXT_H
#define BASE_JSON_TEXT_H

#include <jansson.h>

#include "base/array.h"

/* The most significant digits that a real number is given. */
enum json_digits {
	JSON_SHORT = 15, /* so that 0.1 + 0.2 is 0.3 */
	JSON_EXACT = 17,
};

/* Text that is being written. Zeroed, it is empty. */
struct json_text {
	ARRAY(char) bytes; /* followed by a zero, once anything has been added */
};

void json_text_add_bytes(struct json_text *text, const char *bytes, size_t count);
void json_text_add(struct json_text *text, const char *string);
/* With a string's escapes, but not its quotes. */
void json_text_add_escaped(struct json_text *text, const char *bytes, size_t count);
/* On one line, with no spaces. */
void json_text_add_value(struct json_text *text, const json_t *value, enum json_digits digits);

/* One value by itself, to free(). */
char *json_write(const json_t *value, enum json_digits digits);

#endif
