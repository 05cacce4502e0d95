#ifndef BASE_BYTE_ESCAPE_H
#define BASE_BYTE_ESCAPE_H

#include <stdbool.h>

/*
 * A file's name is bytes, but JSON holds only Unicode. So a byte that is not UTF-8 travels as the
 * noncharacter U+FDD0 and two hex digits, from 80 to ff. All results are to free().
 */

char *bytes_escape(const char *bytes);
/* For a whole JSON text, in which the escapes that are there already stay. */
char *bytes_escape_in_json(const char *json);
char *bytes_unescape(const char *text);
/* Puts U+FFFD for each escape. */
char *bytes_to_readable(const char *text);
bool has_escaped_bytes(const char *text);

#endif
