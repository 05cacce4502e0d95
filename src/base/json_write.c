#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/json_text.h"

#define FIRST_CAPACITY 128
#define NUMBER_SIZE 32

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

static void add_escape(struct json_text *text, char c)
{
	static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
	const char *known = c ? strchr(escaped, c) : NULL;
	char escape[sizeof("\\u0000")];
	if (known)
		snprintf(escape, sizeof(escape), "\\%c", letters[known - escaped]);
	else
		snprintf(escape, sizeof(escape), "\\u%04X", (unsigned char)c);
	json_text_add(text, escape);
}

void json_text_add_escaped(struct json_text *text, const char *bytes, size_t count)
{
	const char *end = bytes + count;
	for (const char *at = bytes; at < end; at++) {
		if ((unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
			continue;
		json_text_add_bytes(text, bytes, (size_t)(at - bytes));
		add_escape(text, *at);
		bytes = at + 1;
	}
	json_text_add_bytes(text, bytes, (size_t)(end - bytes));
}

/* The last `places` of `digits` come after the point. */
static void add_decimal(struct json_text *text, bool is_negative, uint64_t digits, int places)
{
	char number[NUMBER_SIZE], *end = number + sizeof(number), *start = end;
	do {
		*--start = (char)('0' + digits % 10);
		digits /= 10;
		if (--places == 0)
			*--start = '.';
	} while (digits || places >= 0);
	if (is_negative)
		*--start = '-';
	json_text_add_bytes(text, start, (size_t)(end - start));
}

static void add_integer(struct json_text *text, json_int_t integer)
{
	add_decimal(text, integer < 0, integer < 0 ? -(uint64_t)integer : (uint64_t)integer, 0);
}

/* Most are a whole number of millionths, of up to 15 digits, that printf gives no exponent. */
static void add_real(struct json_text *text, const json_t *value, enum json_digits digits)
{
	double real = json_real_value(value), size = fabs(real), millionths = rint(size * 1e6);
	if (size < 1e-4 || size >= 1e9 || millionths / 1e6 != size) {
		char number[NUMBER_SIZE];
		json_text_add_bytes(text, number,
		                    json_dumpb(value, number, sizeof(number),
		                               JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits)));
		return;
	}
	uint64_t units = (uint64_t)millionths;
	int places = 6;
	for (; places > 1 && units % 10 == 0; places--)
		units /= 10;
	add_decimal(text, real < 0, units, places);
}

static void add_list(struct json_text *text, const json_t *list, enum json_digits digits)
{
	size_t count = json_array_size(list);
	for (size_t i = 0; i < count; i++) {
		json_text_add_bytes(text, i ? "," : "[", 1);
		json_text_add_value(text, json_array_get(list, i), digits);
	}
	json_text_add(text, count ? "]" : "[]");
}

static void add_object(struct json_text *text, json_t *object, enum json_digits digits)
{
	bool is_empty = true;
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		const char *key = json_object_iter_key(at);
		json_text_add_bytes(text, is_empty ? "{\"" : ",\"", 2);
		json_text_add_escaped(text, key, strlen(key));
		json_text_add(text, "\":");
		json_text_add_value(text, json_object_iter_value(at), digits);
		is_empty = false;
	}
	json_text_add(text, is_empty ? "{}" : "}");
}

void json_text_add_value(struct json_text *text, const json_t *value, enum json_digits digits)
{
	switch (json_typeof(value)) {
	case JSON_OBJECT:
		add_object(text, (json_t *)value, digits);
		break;
	case JSON_ARRAY:
		add_list(text, value, digits);
		break;
	case JSON_STRING:
		json_text_add(text, "\"");
		json_text_add_escaped(text, json_string_value(value), json_string_length(value));
		json_text_add(text, "\"");
		break;
	case JSON_INTEGER:
		add_integer(text, json_integer_value(value));
		break;
	case JSON_REAL:
		add_real(text, value, digits);
		break;
	case JSON_TRUE:
	case JSON_FALSE:
		json_text_add(text, json_is_true(value) ? "true" : "false");
		break;
	case JSON_NULL:
		json_text_add(text, "null");
		break;
	}
}

char *json_write(const json_t *value, enum json_digits digits)
{
	struct json_text text = { 0 };
	json_text_add_value(&text, value, digits);
	return text.bytes.items;
}
