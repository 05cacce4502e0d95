/* From the typed values of properties to JSON. */
#include "server/value.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/byte_escape.h"
#include "base/loop.h"
#include "draw/palette.h"
#include "server/binding.h"

static json_t *numbers_to_json(const struct property *property, const double *numbers)
{
	if (((property->flags & PROPERTY_SHOWN_AS_ONE) && numbers[0] == numbers[1]) ||
	    ((property->flags & PROPERTY_OR_INDEX) && numbers[2] == 0))
		return number_to_json(numbers[0]);
	json_t *list = json_array();
	for (int i = 0; i < property->count; i++)
		json_array_append_new(list, number_to_json(numbers[i]));
	return list;
}

static json_t *color_to_json(struct color color)
{
	char text[COLOR_TEXT_SIZE];
	color_format(text, color);
	return json_string(text);
}

static json_t *palette_to_json(const struct palette *palette)
{
	json_t *list = json_array();
	for (int i = 0; i < palette->count; i++)
		json_array_append_new(list, color_to_json(palette->colors[i]));
	return list;
}

static json_t *paths_to_json(const struct file_value *file)
{
	json_t *list = json_array();
	for (; file; file = file->fallback)
		json_array_append_new(list, path_to_json(file->path));
	return list;
}

static json_t *records_to_json(const struct property *property, const struct records *records)
{
	json_t *list = json_array();
	for (size_t i = 0; i < records->count; i++) {
		const char *record = (const char *)records->items + i * property->record_size;
		json_t *object = json_object();
		property_for_each(field, property->fields) {
			union value value = property_get(field, record);
			json_object_set_new(object, field->name, value_to_json(field, &value));
		}
		bool bare = property->flags & PROPERTY_BARE;
		json_array_append(list,
		                  bare ? json_object_get(object, property->fields->name) : object);
		json_decref(object);
		loop_yield();
	}
	return list;
}

json_t *names_to_json(const char *const *names)
{
	json_t *list = json_array();
	for (; *names; names++)
		json_array_append_new(list, json_string(*names));
	return list;
}

json_t *value_to_json(const struct property *property, const union value *value)
{
	if (value_is_unset(property, value))
		return json_null();

	switch (property->type) {
	case PROPERTY_BOOLEAN:
		return json_boolean(value->boolean);
	case PROPERTY_INTEGER:
		return json_integer(value->integer);
	case PROPERTY_NUMBER:
		return number_to_json(value->numbers[0]);
	case PROPERTY_NUMBERS:
		return numbers_to_json(property, value->numbers);
	case PROPERTY_NUMBERS_OR_NAME:
		return value->either.name ? text_to_json(value->either.name)
		                          : numbers_to_json(property, value->numbers);
	case PROPERTY_COLOR:
		return color_to_json(value->color);
	case PROPERTY_CHOICE:
		return json_string(property->choices[value->integer]);
	case PROPERTY_STRING:
		return text_to_json(value->string);
	case PROPERTY_FILE:
		return value->file.fallback ? paths_to_json(&value->file)
		                            : path_to_json(value->file.path);
	case PROPERTY_PALETTE:
		return value->file.path
		               ? path_to_json(value->file.path)
		               : palette_to_json(palette_from_resource(value->file.content));
	case PROPERTY_RECORDS:
		return records_to_json(property, value->records);
	case PROPERTY_BINDING:
		return json_incref(binding_from_resource(value->pointer)->json);
	case PROPERTY_OBJECT:
	case PROPERTY_LIST:
		break;
	}
	return property->flags & PROPERTY_NAMES ? names_to_json(value->pointer)
	                                        : json_incref(value->pointer);
}

json_t *number_to_json(double number)
{
	if (!isfinite(number))
		return json_null();
	if (number == floor(number) && fabs(number) < 1e15)
		return json_integer((json_int_t)number);
	return json_real(number);
}

json_t *text_to_json(const char *text)
{
	json_t *json = json_string(text);
	if (json)
		return json;
	char *ascii = xstrdup(text);
	for (char *c = ascii; *c; c++)
		if (*c & 0x80)
			*c = '?';
	json = json_string(ascii);
	free(ascii);
	return json;
}

json_t *path_to_json(const char *path)
{
	char *text = bytes_escape(path);
	json_t *json = json_string(text);
	free(text);
	return json;
}
