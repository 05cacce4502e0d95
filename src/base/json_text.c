#include "base/json_text.h"

#include <stdio.h>
#include <string.h>

#define FIRST_CAPACITY 128

void json_text_add_bytes(struct json_text *text, const char *bytes, size_t count)
{
	array_reserve(&text->bytes, MAX(text->bytes.count + count + 1, FIRST_CAPACITY));
	*(char *)mempcpy(text->bytes.items + text->bytes.count, bytes, count) = '\0';
	text->bytes.count += count;
}

void json_text_add(struct json_text *text, const char *string)
{
	json_text_add_bytes(text, string, strlen(string));
}

void json_text_add_escaped(struct json_text *text, const char *bytes, size_t count)
{
	const char *end = bytes + count;
	for (const char *at = bytes; at < end; at++) {
		if ((unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
			continue;
		char escape[sizeof("\\u0000")];
		snprintf(escape, sizeof(escape), *at < ' ' ? "\\u%04x" : "\\%c",
		         (unsigned char)*at);
		json_text_add_bytes(text, bytes, (size_t)(at - bytes));
		json_text_add(text, escape);
		bytes = at + 1;
	}
	json_text_add_bytes(text, bytes, (size_t)(end - bytes));
}

static int add_dumped(const char *bytes, size_t count, void *text)
{
	json_text_add_bytes(text, bytes, count);
	return 0;
}

void json_text_add_value(struct json_text *text, const json_t *value, enum json_digits digits)
{
	if (json_dump_callback(value, add_dumped, text,
	                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)) < 0)
		abort(); /* out of memory */
}

char *json_write(const json_t *value, enum json_digits digits)
{
	struct json_text text = { 0 };
	json_text_add_value(&text, value, digits);
	return text.bytes.items;
}
