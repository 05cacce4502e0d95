#include "asset/tiled/tiled_reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/suggest.h"

#define SPACE " \t\r\n"

/* The first sign that is neither space nor part of a byte order mark, in UTF-8 or UTF-16. */
static char first_sign(const struct asset_input *input)
{
	char start[256];
	ssize_t length = pread(input->descriptor, start, sizeof(start), 0);
	for (ssize_t i = 0; i < length; i++)
		if (!strchr(SPACE "\xef\xbb\xbf\xfe\xff", start[i]))
			return start[i];
	return '\0';
}

static json_t *parse(struct tiled_reader *reader, const char *type)
{
	char sign = first_sign(reader->input);
	if (sign == '<')
		return tiled_parse_xml(reader->input, reader->error);
	/* The JSON reader has a better word for an empty file, and for a comment. */
	if (!strchr("{/#", sign)) {
		error_format(reader->error, "not a Tiled %s, which is XML or JSON", type);
		return NULL;
	}
	struct resource *resource = document_decoder.decode(reader->input, reader->error);
	if (!resource)
		return NULL;
	reader->document = document_from_resource(resource);
	return json_incref(reader->document->root);
}

struct resource *tiled_decode(const struct asset_input *input, const char *type,
                              struct resource *(*read_root)(struct tiled_reader *reader,
                                                            const json_t *root),
                              struct error *error)
{
	struct tiled_reader reader = { .input = input, .error = error };
	json_t *root = parse(&reader, type);
	reader.failed = !root;
	const char *found = tiled_text(&reader, root, "type", type);
	if (strcmp(found, type) != 0)
		tiled_fail(&reader, root, "type", "not a Tiled %s, but a \"%s\"", type, found);
	struct resource *result = reader.failed ? NULL : read_root(&reader, root);
	json_decref(root);
	resource_unref((struct resource *)reader.document);
	if (!reader.failed)
		return result;
	resource_unref(result);
	return NULL;
}

bool tiled_fail(struct tiled_reader *reader, const json_t *json, const char *key,
                const char *format, ...)
{
	if (reader->failed)
		return false;
	reader->failed = true;
	char message[sizeof(reader->error->message)];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	*reader->input->error_line =
		reader->document ? document_line(reader->document, json, key)
				 : (int)json_integer_value(json_object_get(json, XML_LINE_KEY));
	return error_set(reader->error, "%s", message);
}

static double number_in(const json_t *value)
{
	const char *text = json_string_value(value);
	if (!text)
		return json_is_number(value) ? json_number_value(value) : NAN;
	char *end;
	double number = strtod(text, &end);
	return end == text || end[strspn(end, SPACE)] ? NAN : number;
}

double tiled_number(struct tiled_reader *reader, const json_t *json, const char *key,
                    double fallback, double min, double max)
{
	const json_t *value = json_object_get(json, key);
	double number = number_in(value);
	if (number >= min && number <= max)
		return number;
	if (value)
		tiled_fail(reader, json, key, "\"%s\" must be a number from %.15g to %.15g", key,
		           min, max);
	else if (isnan(fallback))
		tiled_fail(reader, json, key, "\"%s\" is missing", key);
	return isnan(fallback) ? min : fallback;
}

int tiled_integer(struct tiled_reader *reader, const json_t *json, const char *key, double fallback,
                  int min, int max)
{
	double number = tiled_number(reader, json, key, fallback, min, max);
	if (number != floor(number))
		tiled_fail(reader, json, key, "\"%s\" must be a whole number", key);
	return (int)number;
}

double tiled_coordinate(struct tiled_reader *reader, const json_t *json, const char *key)
{
	return tiled_number(reader, json, key, 0, -MAX_TILED_COORDINATE, MAX_TILED_COORDINATE);
}

bool tiled_flag(struct tiled_reader *reader, const json_t *json, const char *key, bool fallback)
{
	const json_t *value = json_object_get(json, key);
	const char *text = json_is_string(value) ? json_string_value(value) : "";
	if (json_is_true(value) || strcasecmp(text, "true") == 0 || number_in(value) == 1)
		return true;
	if (json_is_false(value) || strcasecmp(text, "false") == 0 || number_in(value) == 0)
		return false;
	if (value)
		tiled_fail(reader, json, key, "\"%s\" must be true or false", key);
	return fallback;
}

const char *tiled_text(struct tiled_reader *reader, const json_t *json, const char *key,
                       const char *fallback)
{
	const json_t *value = json_object_get(json, key);
	if (json_is_string(value))
		return json_string_value(value);
	if (value)
		tiled_fail(reader, json, key, "\"%s\" must be a text", key);
	return fallback;
}

int tiled_choice(struct tiled_reader *reader, const json_t *json, const char *key,
                 const char *const names[])
{
	const char *name = tiled_text(reader, json, key, "");
	for (int i = 0; names[i]; i++)
		if (!*name || strcmp(name, names[i]) == 0)
			return i;
	struct suggestion suggestion = { .typed = name };
	for (int i = 0; names[i]; i++)
		suggestion_offer(&suggestion, names[i]);
	struct error error;
	error_format(&error, "\"%s\" cannot be \"%s\"", key, name);
	suggestion_append(&suggestion, &error);
	tiled_fail(reader, json, key, "%s", error.message);
	return 0;
}

/* Tiled puts alpha first, and sometimes leaves out the "#". */
struct color tiled_color(struct tiled_reader *reader, const json_t *json, const char *key,
                         struct color fallback)
{
	const char *digits = tiled_text(reader, json, key, "");
	digits += *digits == '#';
	char *text = xasprintf("#%s", digits);
	struct color color = fallback;
	if (*digits && !color_parse(&color, text))
		tiled_fail(reader, json, key, "\"%s\" must be a colour like #rrggbb or #aarrggbb",
		           key);
	free(text);
	return strlen(digits) == 8 ? (struct color){ color.g, color.b, color.a, color.r } : color;
}

json_t *tiled_list(struct tiled_reader *reader, const json_t *json, const char *key, size_t most)
{
	json_t *list = json_object_get(json, key);
	bool sound = !list || json_is_array(list);
	for (size_t i = 0; i < json_array_size(list); i++)
		sound = sound && json_is_object(json_array_get(list, i));
	if (!sound)
		tiled_fail(
			reader, json, key,
			"\"%s\" must be a list of objects; save the file with Tiled 1.2 or later",
			key);
	if (json_array_size(list) > most)
		tiled_fail(reader, json, key, "there may be at most %zu \"%s\"", most, key);
	return reader->failed ? NULL : list;
}

struct map_picture tiled_picture(struct tiled_reader *reader, const json_t *json)
{
	const char *path = tiled_text(reader, json, "image", "");
	return (struct map_picture){
		.path = *path ? xstrdup(path) : NULL,
		.key = tiled_color(reader, json, "transparentcolor", (struct color){ 0 }),
	};
}
