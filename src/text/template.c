#include "text/template.h"

#include <string.h>

#include "base/alloc.h"
#include "text/decimal.h"
#include "text/time_format.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define SEPARATORS ",._' "
#define MAX_WIDTH_DIGITS 3
#define MAX_PLACES_DIGITS 2
#define MAX_PLACES 99
#define DEFAULT_TIME_FORMAT "%H:%M"

struct field {
	char name[MAX_VARIABLE_NAME + 1];
	char fill, align, separator; /* 0 if not given */
	char point;
	bool zeros, rounds;
	size_t width, places;
	const char *time_format; /* NULL unless it shows the time, when no variable has its name */
	size_t time_format_length;
};

struct expansion {
	char text[MAX_TEXT_LENGTH + 1]; /* a byte more, which shows if the cut splits a character */
	size_t length;
};

static size_t name_length(const char *text)
{
	size_t length = *text && strchr(LETTERS, *text) ? strspn(text, LETTERS DIGITS) : 0;
	return length <= MAX_VARIABLE_NAME ? length : 0;
}

bool template_is_name(const char *name)
{
	return *name && !name[name_length(name)];
}

static bool is_align(char c)
{
	return c == '<' || c == '>' || c == '^';
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static const char *read_digits(size_t *number, const char *text, int most)
{
	for (int i = 0; i < most && is_digit(*text); i++)
		*number = 10 * *number + (size_t)(*text++ - '0');
	return text;
}

static bool starts_places(const char *text)
{
	return (*text == '.' || *text == ',') && is_digit(text[1]);
}

/* [[fill]align][0][width][separator][.places[f]|,places[f]|d] */
static const char *read_format(struct field *field, const char *text)
{
	if (*text >= ' ' && *text <= '~' && *text != '}' && is_align(text[1]))
		field->fill = *text++;
	if (is_align(*text))
		field->align = *text++;
	field->zeros = *text == '0';
	text += field->zeros;
	text = read_digits(&field->width, text, MAX_WIDTH_DIGITS);
	if (*text && strchr(SEPARATORS, *text) && !starts_places(text))
		field->separator = *text++;
	field->rounds = starts_places(text);
	if (field->rounds) {
		field->point = *text;
		text = read_digits(&field->places, text + 1, MAX_PLACES_DIGITS);
	}
	if (field->point == field->separator)
		field->point = field->separator == '.' ? ',' : '.';
	return text + (*text == (field->rounds ? 'f' : 'd'));
}

/* `text` follows the name. Returns the end, or NULL if it is no field of the time. */
static const char *read_time_format(struct field *field, const char *text)
{
	if (strcmp(field->name, TIME_FIELD) != 0 || (*text != '}' && *text != ':'))
		return NULL;
	const char *format = *text == '}' ? DEFAULT_TIME_FORMAT : ++text;
	field->time_format_length = strcspn(format, "{}");
	if (!memchr(format, '%', field->time_format_length))
		return NULL;
	field->time_format = format;
	return text + strcspn(text, "{}");
}

/* Steps over one field, and returns true; or over what stands for its first byte. */
static bool read_field(struct field *field, const char **cursor)
{
	const char *text = (*cursor)++;
	if ((*text == '{' || *text == '}') && text[1] == *text) {
		++*cursor;
		return false;
	}
	size_t length = *text == '{' ? name_length(++text) : 0;
	if (!length)
		return false;
	*field = (struct field){ .point = '.' };
	memcpy(field->name, text, length);
	text += length;
	struct field padded = *field;
	const char *end = *text == ':' ? read_format(&padded, text + 1) : NULL;
	if (end && *end == '}')
		*field = padded;
	else if (!(end = read_time_format(field, text)))
		end = text;
	if (*end == '}')
		*cursor = end + 1;
	return *end == '}';
}

static void put(struct expansion *expansion, char c, size_t count)
{
	count = MIN(count, sizeof(expansion->text) - expansion->length);
	memset(expansion->text + expansion->length, c, count);
	expansion->length += count;
}

static void put_text(struct expansion *expansion, const char *text)
{
	for (; *text; text++)
		put(expansion, *text, 1);
}

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static size_t count_characters(const char *text)
{
	size_t count = 0;
	for (; *text; text++)
		count += !is_continuation(*text);
	return count;
}

/* The digits before the point; 0 if it is no decimal number. */
static size_t count_whole_digits(const char *unsigned_value)
{
	size_t digits = strspn(unsigned_value, DIGITS);
	const char *rest = unsigned_value + digits;
	if (*rest == '.')
		rest += 1 + strspn(rest + 1, DIGITS);
	return *rest ? 0 : digits;
}

static size_t count_separators(const struct field *field, size_t digits)
{
	return field->separator && digits ? (digits - 1) / 3 : 0;
}

static void put_value(struct expansion *expansion, const struct field *field, const char *value)
{
	bool has_sign = *value == '-' || *value == '+';
	size_t digits = count_whole_digits(value + has_sign), length = count_characters(value);
	size_t zeros = 0;
	while (digits && field->zeros && !field->align &&
	       length + zeros + count_separators(field, digits + zeros) < field->width)
		zeros++;
	length += zeros + count_separators(field, digits + zeros);

	int fill = field->fill ? field->fill : field->zeros ? '0' : ' ';
	int align = field->align ? field->align : digits || field->zeros ? '>' : '<';
	size_t spare = field->width - MIN(length, field->width);
	size_t before = align == '>' ? spare : align == '^' ? spare / 2 : 0;
	put(expansion, (char)fill, before);
	if (has_sign)
		put(expansion, *value++, 1);
	for (size_t left = digits + zeros; left > 0; left--) {
		put(expansion, (char)(left > digits ? '0' : *value++), 1);
		put(expansion, field->separator, field->separator && left > 1 && left % 3 == 1);
	}
	if (digits && *value == '.') {
		put(expansion, field->point, 1);
		value++;
	}
	put_text(expansion, value);
	put(expansion, (char)fill, spare - before);
}

/* In decimal, since as a double 2.675 is a little less, and would round down. */
static void put_rounded(struct expansion *expansion, const struct field *field, const char *value)
{
	struct decimal number;
	char text[DECIMAL_TEXT_SIZE + MAX_PLACES] = "";
	if (field->rounds && decimal_parse(&number, value)) {
		decimal_set_places(&number, MIN(number.places, (int)field->places));
		char *end = text + decimal_spell(number, text);
		if (field->places && !number.places)
			*end++ = '.';
		memset(end, '0', field->places - (size_t)number.places);
	}
	put_value(expansion, field, *text ? text : value);
}

/* A format that gives too much is shown in its place. */
static void put_time(struct expansion *expansion, const struct field *field,
                     struct template_time *time)
{
	char *format = xasprintf("%.*s", (int)field->time_format_length, field->time_format);
	char *text = time_format(format, time->now, &time->expires);
	put_text(expansion, text ? text : format);
	free(text);
	free(format);
}

char *template_expand(const char *template, template_lookup_func *lookup, const void *data,
                      struct template_time *time)
{
	struct expansion expansion = { .length = 0 };
	while (*template && expansion.length < sizeof(expansion.text)) {
		struct field field;
		char first = *template;
		if (read_field(&field, &template)) {
			const char *value = lookup(data, field.name);
			if (!value && field.time_format)
				put_time(&expansion, &field, time);
			else
				put_rounded(&expansion, &field, value ? value : "");
		} else {
			put(&expansion, first, 1);
		}
	}
	size_t length = MIN(expansion.length, MAX_TEXT_LENGTH);
	while (length > 0 && is_continuation(expansion.text[length]))
		length--;
	return xasprintf("%.*s", (int)length, expansion.text);
}

bool template_uses(const char *template, const struct table *names)
{
	for (struct field field; *template;)
		if (read_field(&field, &template) && table_get(names, field.name))
			return true;
	return false;
}
