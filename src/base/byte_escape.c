#include "base/byte_escape.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

#define MARK "\xef\xb7\x90"
#define MARK_LENGTH 3
#define ESCAPE_LENGTH (MARK_LENGTH + 2)
#define REPLACEMENT "\xef\xbf\xbd"

/* The byte that the start of `text` stands for, or 0. */
static char escaped_byte(const char *text)
{
	if (text[0] != MARK[0] || strncmp(text, MARK, MARK_LENGTH) != 0)
		return 0;
	const char *hex = text + MARK_LENGTH;
	if (!hex[0] || !strchr("89abcdef", hex[0]) || !hex[1] ||
	    !strchr("0123456789abcdef", hex[1]))
		return 0;
	return (char)strtol((char[]){ hex[0], hex[1], '\0' }, NULL, 16);
}

/* Of the UTF-8 character that starts there, or 0 if none does. */
static size_t character_length(const char *text)
{
	static const uint32_t lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	uint8_t first = (uint8_t)text[0];
	if (first < 0x80)
		return 1;
	if (first < 0xc0 || first >= 0xf8)
		return 0;
	size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
	uint32_t code = first & 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3fU);
	}
	bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
	return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static char *escape(const char *bytes, bool keeps_escapes)
{
	size_t size = 1;
	for (const char *at = bytes; *at; at++)
		size += *at & 0x80 ? ESCAPE_LENGTH : 1;
	char *text = xreallocarray(NULL, size, 1), *end = text;
	while (*bytes) {
		size_t length = !keeps_escapes && escaped_byte(bytes) ? 0 : character_length(bytes);
		if (length == 0)
			end += snprintf(end, ESCAPE_LENGTH + 1, MARK "%02x", (uint8_t)*bytes++);
		for (; length > 0; length--)
			*end++ = *bytes++;
	}
	*end = '\0';
	return text;
}

char *bytes_escape(const char *bytes)
{
	return escape(bytes, false);
}

char *bytes_escape_in_json(const char *json)
{
	return escape(json, true);
}

static char *unescape(const char *text, const char *stand_in)
{
	char *result = xreallocarray(NULL, strlen(text) + 1, 1), *end = result;
	while (*text) {
		char byte = escaped_byte(text);
		if (!byte)
			*end++ = *text;
		else if (stand_in)
			end = stpcpy(end, stand_in);
		else
			*end++ = byte;
		text += byte ? ESCAPE_LENGTH : 1;
	}
	*end = '\0';
	return result;
}

char *bytes_unescape(const char *text)
{
	return unescape(text, NULL);
}

char *bytes_to_readable(const char *text)
{
	return unescape(text, REPLACEMENT);
}

bool has_escaped_bytes(const char *text)
{
	while ((text = strstr(text, MARK)) && !escaped_byte(text))
		text++;
	return text;
}
