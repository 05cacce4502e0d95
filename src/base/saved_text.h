/* Text as people's editors save it. All of these take text that ends with a zero. */
#ifndef BASE_SAVED_TEXT_H
#define BASE_SAVED_TEXT_H

#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"

/* The length of the byte order mark that UTF-8 text starts with, or 0. */
static inline size_t utf8_mark_length(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* A copy with LF for each line end, and no byte order mark. Free it. */
static inline char *text_with_plain_line_ends(const char *text)
{
	text += utf8_mark_length(text);
	char *copy = xcalloc(strlen(text) + 1, 1), *end = copy;
	for (; *text; text++)
		if (text[0] != '\r' || text[1] != '\n')
			*end++ = (char)(*text == '\r' ? '\n' : *text);
	return copy;
}

/* Counts from 1. A line ends with LF, CRLF or CR. */
static inline int line_number_at(const char *text, const char *place)
{
	int line = 1;
	for (; text < place; text++)
		line += *text == '\n' || (*text == '\r' && text[1] != '\n');
	return line;
}

/* Ends the line at `*rest`, and moves that on: to NULL after the last. */
static inline char *text_cut_line(char **rest)
{
	char *line = *rest, *end = line + strcspn(line, "\r\n");
	*rest = *end ? end + (strncmp(end, "\r\n", 2) == 0 ? 2 : 1) : NULL;
	*end = '\0';
	return line;
}

/* Cuts any of `characters` from both ends. */
static inline char *text_trim(char *text, const char *characters)
{
	text += strspn(text, characters);
	for (char *end = strchr(text, '\0'); end > text && strchr(characters, end[-1]);)
		*--end = '\0';
	return text;
}

#endif
