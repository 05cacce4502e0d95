#include <float.h>
#include <stdbool.h>
#include <string.h>

#include "base/json_text.h"

#define MAX_DEPTH 256
#define MAX_KEY 255

/* Each read_ function returns NULL for a mistake, or for anything that it leaves to Jansson. */
struct reader {
	const char *at, *end;
};

static char peek(const struct reader *reader)
{
	return reader->at < reader->end ? *reader->at : '\0';
}

static bool take(struct reader *reader, char wanted)
{
	bool is_there = peek(reader) == wanted;
	reader->at += is_there;
	return is_there;
}

static void skip_spaces(struct reader *reader)
{
	for (char c; (c = peek(reader)) == ' ' || c == '\n' || c == '\t' || c == '\r';)
		reader->at++;
}

static bool take_mark(struct reader *reader, char mark)
{
	skip_spaces(reader);
	return take(reader, mark);
}

/* Has Jansson read the value that begins at `start`, and goes on after that. */
static json_t *read_rare(struct reader *reader, const char *start)
{
	json_error_t place;
	json_t *value = json_loadb(start, (size_t)(reader->end - start),
	                           JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &place);
	reader->at = start + (value ? place.position : 0);
	return value;
}

/* After an opening quote. Returns whether the string ends with no escape on the way. */
static bool take_plain_string(struct reader *reader)
{
	const char *at = reader->at;
	while (at < reader->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
		at++;
	reader->at = at;
	return take(reader, '"');
}

static json_t *read_string(struct reader *reader)
{
	const char *start = reader->at;
	return take_plain_string(reader) ? json_stringn(start, (size_t)(reader->at - 1 - start))
	                                 : read_rare(reader, start - 1);
}

/* Appends them to `number`, and returns how many there were. */
static size_t take_digits(struct reader *reader, uint64_t *number)
{
	const char *start = reader->at;
	for (char c; (c = peek(reader)) >= '0' && c <= '9'; reader->at++)
		*number = *number * 10 + (uint64_t)(c - '0');
	return (size_t)(reader->at - start);
}

/* A double holds up to 15 digits exactly, so one division rounds them as strtod does. */
static json_t *read_number(struct reader *reader)
{
	static const double tens[DBL_DIG] = { 1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
		                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14 };
	const char *start = reader->at;
	int sign = take(reader, '-') ? -1 : 1;
	uint64_t digits = 0;
	size_t whole = take(reader, '0') ? 1 : take_digits(reader, &digits);
	bool is_real = take(reader, '.');
	size_t places = is_real ? take_digits(reader, &digits) : 0;
	if (!whole || (is_real && !places))
		return NULL;
	if (whole + places > DBL_DIG || peek(reader) == 'e' || peek(reader) == 'E')
		return read_rare(reader, start);
	return is_real ? json_real(sign * ((double)digits / tens[places]))
	               : json_integer(sign * (json_int_t)digits);
}

static json_t *read_word(struct reader *reader, const char *word, json_t *value)
{
	while (*word && take(reader, *word))
		word++;
	return *word ? NULL : value;
}

static json_t *read_value(struct reader *reader, int depth);

static bool add_item(struct reader *reader, json_t *list, int depth)
{
	return json_array_append_new(list, read_value(reader, depth)) == 0;
}

static bool add_member(struct reader *reader, json_t *object, int depth)
{
	if (!take_mark(reader, '"'))
		return false;
	const char *start = reader->at;
	if (!take_plain_string(reader) || reader->at - 1 - start > MAX_KEY)
		return false;
	char key[MAX_KEY + 1];
	*(char *)mempcpy(key, start, (size_t)(reader->at - 1 - start)) = '\0';
	size_t earlier = json_object_size(object);
	return take_mark(reader, ':') &&
	       json_object_set_new(object, key, read_value(reader, depth)) == 0 &&
	       json_object_size(object) > earlier;
}

/* Takes over `container`, which is empty. */
static json_t *read_container(struct reader *reader, json_t *container, char closer, int depth)
{
	if (take_mark(reader, closer))
		return container;
	while (depth < MAX_DEPTH &&
	       (closer == '}' ? add_member : add_item)(reader, container, depth + 1)) {
		if (take_mark(reader, closer))
			return container;
		if (!take(reader, ','))
			break;
	}
	json_decref(container);
	return NULL;
}

static json_t *read_value(struct reader *reader, int depth)
{
	if (take_mark(reader, '"'))
		return read_string(reader);
	if (take(reader, '{'))
		return read_container(reader, json_object(), '}', depth);
	if (take(reader, '['))
		return read_container(reader, json_array(), ']', depth);
	switch (peek(reader)) {
	case 't':
		return read_word(reader, "true", json_true());
	case 'f':
		return read_word(reader, "false", json_false());
	case 'n':
		return read_word(reader, "null", json_null());
	default:
		return read_number(reader);
	}
}

json_t *json_read(const char *bytes, size_t length, size_t flags, json_error_t *fault)
{
	struct reader reader = { bytes, bytes + length };
	json_t *value = flags & JSON_DECODE_INT_AS_REAL ? NULL : read_value(&reader, 0);
	skip_spaces(&reader);
	if (value && reader.at == reader.end &&
	    (flags & JSON_DECODE_ANY || json_is_object(value) || json_is_array(value)))
		return value;
	json_decref(value);
	return json_loadb(bytes, length, flags, fault);
}
