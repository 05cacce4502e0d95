/* From JSON to the typed values of properties, or to the reason why not. */
#include "server/value.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/alloc.h"
#include "base/byte_escape.h"
#include "base/loop.h"
#include "draw/palette.h"
#include "server/binding.h"

/* `expected` is a format. */
PRINTF_LIKE(4, 5)
static bool refuse(const struct property *property, const json_t *json, struct error *error,
                   const char *expected, ...)
{
	char words[sizeof(error->message)];
	va_list arguments;
	va_start(arguments, expected);
	vsnprintf(words, sizeof(words), expected, arguments);
	va_end(arguments);
	char *got = json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
	const char *shown = strlen(got) <= 60      ? got
	                    : json_is_string(json) ? "a long text"
	                    : json_is_array(json)  ? "a long list"
	                                           : "an object";
	error_format(error, "\"%s\" must be %s, not %s", property->name, words, shown);
	free(got);
	return false;
}

static bool read_number(const struct property *property, const json_t *json, double *number,
                        struct error *error)
{
	if (!json_is_number(json))
		return refuse(property, json, error, "a number");
	*number = json_number_value(json);
	if (property->type == PROPERTY_INTEGER && *number != floor(*number))
		return refuse(property, json, error, "a whole number");

	bool open = property->flags & PROPERTY_ABOVE_MIN;
	if ((open ? *number > property->min : *number >= property->min) && *number <= property->max)
		return true;
	return refuse(property, json, error, "%s %.15g %s %.15g", open ? "above" : "from",
	              property->min, open ? "and at most" : "to", property->max);
}

static bool read_numbers(const struct property *property, const json_t *json, double *numbers,
                         struct error *error)
{
	bool uniform = property->flags & PROPERTY_UNIFORM;
	bool is_one = uniform && json_is_number(json);
	if (!is_one && json_array_size(json) != (size_t)property->count)
		return refuse(property, json, error, "%sa list of %d numbers",
		              uniform                                      ? "a number or "
		              : property->type == PROPERTY_NUMBERS_OR_NAME ? "a text or "
		                                                           : "",
		              property->count);
	for (int i = 0; i < property->count; i++)
		if (!read_number(property, is_one ? json : json_array_get(json, (size_t)i),
		                 &numbers[i], error))
			return false;
	if (property->flags & PROPERTY_OR_EMPTY)
		return (numbers[2] >= 0 && numbers[3] >= 0) ||
		       refuse(property, json, error, "[x,y,w,h] with no width or height below 0");
	return !(property->flags & PROPERTY_AREA) || (numbers[2] > 0 && numbers[3] > 0) ||
	       refuse(property, json, error, "[x,y,w,h] with a width and a height above 0");
}

static bool read_index(const struct property *property, const json_t *json, double *numbers,
                       struct error *error)
{
	struct property whole = *property;
	whole.type = PROPERTY_INTEGER;
	return read_number(&whole, json, numbers, error);
}

static bool read_choice(const struct property *property, const json_t *json, int *choice,
                        struct error *error)
{
	const char *const *choices = property->choices;
	const char *name = json_string_value(json);
	for (*choice = 0; name && choices[*choice]; ++*choice)
		if (strcmp(choices[*choice], name) == 0)
			return true;

	error_format(error, "one of %s", choices[0]);
	while (*++choices)
		error_format(error, "%s, %s", error->message, *choices);
	return refuse(property, json, error, "%s", error->message);
}

static bool read_color(const struct property *property, const json_t *json, struct color *color,
                       struct error *error)
{
	return (json_is_string(json) && color_parse(color, json_string_value(json))) ||
	       refuse(property, json, error, "a colour like #rgb, #rrggbb or #rrggbbaa");
}

static bool read_palette(const struct property *property, const json_t *json,
                         struct resource **content, struct error *error)
{
	size_t count = json_array_size(json);
	if (count == 0)
		return refuse(property, json, error, "a list of colours or a file's path");
	if (count > MAX_PALETTE_COLORS)
		return error_set(error, "\"%s\" has %zu colours, and may have at most %d",
		                 property->name, count, MAX_PALETTE_COLORS);
	struct palette *palette = palette_create();
	for (size_t i = 0; i < count; i++) {
		if (!read_color(&(struct property){ .name = "colour" }, json_array_get(json, i),
		                &palette->colors[palette->count++], error)) {
			resource_unref(&palette->resource);
			return error_prefix(error, "%s[%zu]", property->name, i);
		}
	}
	*content = &palette->resource;
	return true;
}

static bool read_paths(const struct property *property, const json_t *json, struct file_value *file,
                       struct error *error)
{
	size_t count = json_array_size(json);
	bool ok = count >= 1 && count <= (size_t)property->count;
	for (size_t i = 0; ok && i < count; i++)
		ok = json_string_length(json_array_get(json, i)) > 0;
	if (!ok)
		return refuse(property, json, error, "a file's path or a list of 1 to %d",
		              property->count);
	for (size_t i = 0; i < count; i++) {
		if (i > 0)
			file = file->fallback = xcalloc(1, sizeof(*file));
		file->path = bytes_unescape(json_string_value(json_array_get(json, i)));
	}
	return true;
}

static bool read_record(const struct property *property, json_t *json, void *record,
                        struct error *error)
{
	const struct property *fields = property->fields;
	properties_init(fields, record);
	if (property->flags & PROPERTY_BARE) {
		union value value;
		if (!value_from_json(fields, json, &value, error))
			return false;
		property_swap(fields, record, &value);
		return true;
	}
	return (json_is_object(json) || error_set(error, "must be an object")) &&
	       check_keys((const struct property *[]){ fields, NULL }, json, error) &&
	       fields_from_json(fields, record, json, error);
}

static bool read_records(const struct property *property, const json_t *json,
                         struct records **result, struct error *error)
{
	size_t count = json_array_size(json);
	if (!json_is_array(json))
		return refuse(property, json, error, "%s",
		              property->flags & PROPERTY_BARE ? "a list" : "a list of objects");
	if (count > (size_t)property->count)
		return error_set(error, "\"%s\" has %zu items, and may have at most %d",
		                 property->name, count, property->count);
	struct records *records = xcalloc(1, sizeof(*records) + count * property->record_size);
	records->count = count;
	for (size_t i = 0; i < count; i++) {
		loop_yield();
		if (!read_record(property, json_array_get(json, i),
		                 (char *)records->items + i * property->record_size, error)) {
			value_finish(property, &(union value){ .records = records });
			return error_prefix(error, "%s[%zu]", property->name, i);
		}
	}
	*result = records;
	return true;
}

static bool read_names(const struct property *property, const json_t *json, void **result,
                       struct error *error)
{
	size_t count = json_array_size(json), size = (count + 1) * sizeof(char *);
	bool ok = json_is_array(json);
	for (size_t i = 0; i < count; i++) {
		ok = ok && json_is_string(json_array_get(json, i));
		size += json_string_length(json_array_get(json, i)) + 1;
	}
	if (!ok)
		return refuse(property, json, error, "a list of names");
	if (count > MAX_PROPERTY_NAMES)
		return error_set(error, "\"%s\" has %zu names, and may have at most %d",
		                 property->name, count, MAX_PROPERTY_NAMES);
	char **names = *result = xcalloc(1, size);
	char *text = (char *)(names + count + 1);
	for (size_t i = 0; i < count; i++) {
		names[i] = text;
		text = stpcpy(text, json_string_value(json_array_get(json, i))) + 1;
	}
	return true;
}

bool value_from_json(const struct property *property, json_t *json, union value *value,
                     struct error *error)
{
	*value = property_initial(property);
	if (property->flags & PROPERTY_READ_ONLY)
		return error_set(error, "\"%s\" can only be read", property->name);
	if (json_is_null(json) && (property->flags & PROPERTY_OPTIONAL))
		return true;

	const char *text = json_string_value(json);
	double number = 0;
	switch (property->type) {
	case PROPERTY_BOOLEAN:
		value->boolean = json_is_true(json);
		return json_is_boolean(json) || refuse(property, json, error, "true or false");
	case PROPERTY_INTEGER:
		if (!read_number(property, json, &number, error))
			return false;
		value->integer = (int)number;
		return true;
	case PROPERTY_NUMBER:
		return read_number(property, json, value->numbers, error);
	case PROPERTY_NUMBERS:
		return read_numbers(property, json, value->numbers, error);
	case PROPERTY_NUMBERS_OR_NAME:
		if ((property->flags & PROPERTY_OR_INDEX) && json_is_number(json))
			return read_index(property, json, value->numbers, error);
		value->either.name = text ? xstrdup(text) : NULL;
		return text || read_numbers(property, json, value->numbers, error);
	case PROPERTY_COLOR:
		return read_color(property, json, &value->color, error);
	case PROPERTY_CHOICE:
		return read_choice(property, json, &value->integer, error);
	case PROPERTY_STRING:
		value->string = text ? xstrdup(text) : NULL;
		return text || refuse(property, json, error, "a text");
	case PROPERTY_FILE:
		if (property->count && !text)
			return read_paths(property, json, &value->file, error);
		value->file.path = text && *text ? bytes_unescape(text) : NULL;
		return value->file.path || refuse(property, json, error, "a file's path");
	case PROPERTY_PALETTE:
		value->file.path = text && *text ? bytes_unescape(text) : NULL;
		return value->file.path ||
		       read_palette(property, json, &value->file.content, error);
	case PROPERTY_RECORDS:
		return read_records(property, json, &value->records, error);
	case PROPERTY_BINDING:
		value->pointer = binding_create(json);
		return true;
	case PROPERTY_OBJECT:
		value->pointer = json;
		return json_is_object(json) || (text && (property->flags & PROPERTY_TYPE_ALONE)) ||
		       refuse(property, json, error, "an object");
	case PROPERTY_LIST:
		if (property->flags & PROPERTY_NAMES)
			return read_names(property, json, &value->pointer, error);
		value->pointer = json;
		return json_is_array(json) || refuse(property, json, error, "a list");
	}
	return false;
}

bool fields_from_json(const struct property *table, void *owner, json_t *object,
                      struct error *error)
{
	property_for_each(property, table) {
		json_t *json = json_object_get(object, property->name);
		if (!json && (property->flags & PROPERTY_REQUIRED))
			return error_set(error, "\"%s\" is missing", property->name);
		if (!json)
			continue;
		union value value;
		if (!value_from_json(property, json, &value, error))
			return false;
		property_swap(property, owner, &value);
		value_finish(property, &value);
	}
	return true;
}

bool check_keys(const struct property *const *tables, json_t *object, struct error *error)
{
	const char *key;
	json_t *json;
	json_object_foreach(object, key, json) {
		if (!property_find_in(tables, key)) {
			error_format(error, "no parameter \"%s\"", key);
			property_suggest(tables, key, error);
			return false;
		}
	}
	return true;
}
