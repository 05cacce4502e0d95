/* Custom properties, objects and their templates, as clients are told of them. */
#include <float.h>
#include <string.h>

#include "asset/tiled/tiled_reader.h"

static json_t *number_json(double number)
{
	return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
	                                                      : json_real(number);
}

json_t *tiled_read_color(struct tiled_reader *reader, const json_t *json, const char *key)
{
	if (!*tiled_text(reader, json, key, ""))
		return json_null();
	char text[COLOR_TEXT_SIZE];
	color_format(text, tiled_color(reader, json, key, COLOR_BLACK));
	return json_string(text);
}

static json_t *read_value(struct tiled_reader *reader, const json_t *property)
{
	const char *type = tiled_text(reader, property, "type", "string");
	json_t *value = json_object_get(property, "value");
	if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0)
		return number_json(tiled_number(reader, property, "value", 0, -DBL_MAX, DBL_MAX));
	if (strcmp(type, "bool") == 0)
		return json_boolean(tiled_flag(reader, property, "value", false));
	if (strcmp(type, "color") == 0)
		return tiled_read_color(reader, property, "value");
	if (strcmp(type, "class") == 0 && !json_is_object(value))
		return tiled_read_properties(reader, property);
	return value ? json_incref(value) : json_string("");
}

json_t *tiled_read_properties(struct tiled_reader *reader, const json_t *owner)
{
	const json_t *list = tiled_list(reader, owner, "properties", SIZE_MAX);
	json_t *properties = json_object();
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *property = json_array_get(list, i);
		json_object_set_new(properties, tiled_text(reader, property, "name", ""),
		                    read_value(reader, property));
	}
	return properties;
}

static void add_point(json_t *points, double x, double y)
{
	json_array_append_new(points, json_pack("[oo]", number_json(x), number_json(y)));
}

/* XML has "x,y x,y". */
static bool scan_points(const char *text, json_t *points)
{
	while (*(text += strspn(text, " "))) {
		char *comma, *end;
		double x = strtod(text, &comma);
		if (comma == text || *comma != ',')
			return false;
		double y = strtod(comma + 1, &end);
		if (end == comma + 1 || !isfinite(x) || !isfinite(y))
			return false;
		add_point(points, x, y);
		text = end;
	}
	return true;
}

static json_t *read_points(struct tiled_reader *reader, const json_t *json, const char *shape)
{
	json_t *points = json_array();
	const json_t *list = json_object_get(json, shape);
	if (!scan_points(tiled_text(reader, list, "points", ""), points))
		tiled_fail(reader, list, "points", "\"points\" must be like \"0,0 16,8\"");
	for (size_t i = 0; i < json_array_size(list); i++)
		add_point(points, tiled_coordinate(reader, json_array_get(list, i), "x"),
		          tiled_coordinate(reader, json_array_get(list, i), "y"));
	return points;
}

static void read_shape(struct tiled_reader *reader, const json_t *json, json_t *object)
{
	static const char *const shapes[] = { "ellipse", "capsule",  "point",
		                              "polygon", "polyline", "text" };
	for (size_t i = 0; i < LENGTH(shapes); i++) {
		const json_t *shape = json_object_get(json, shapes[i]);
		if (!shape || json_is_false(shape))
			continue;
		json_object_set_new(object, "shape", json_string(shapes[i]));
		if (strcmp(shapes[i], "polygon") == 0 || strcmp(shapes[i], "polyline") == 0)
			json_object_set_new(object, "points", read_points(reader, json, shapes[i]));
		else if (strcmp(shapes[i], "text") == 0)
			json_object_set_new(object, "text",
			                    json_string(tiled_text(reader, shape, "text", "")));
	}
	if (json_object_get(json, "gid"))
		json_object_set_new(object, "gid",
		                    json_integer((json_int_t)tiled_number(reader, json, "gid", 0, 0,
		                                                          UINT32_MAX)));
}

json_t *tiled_read_object(struct tiled_reader *reader, const json_t *json)
{
	static const char *const numbers[] = { "id", "x", "y", "width", "height", "rotation" };
	/* Only Tiled 1.9 wrote "class". */
	static const char *const texts[][2] = {
		{ "name", "name" },
		{ "type", "class" },
		{ "class", "class" },
		{ "template", "template" },
	};
	json_t *object = json_object();
	for (size_t i = 0; i < LENGTH(numbers); i++)
		if (json_object_get(json, numbers[i]))
			json_object_set_new(object, numbers[i],
			                    number_json(tiled_number(reader, json, numbers[i], 0,
			                                             INT32_MIN, INT32_MAX)));
	for (size_t i = 0; i < LENGTH(texts); i++) {
		const char *text = tiled_text(reader, json, texts[i][0], "");
		if (*text)
			json_object_set_new(object, texts[i][1], json_string(text));
	}
	if (json_object_get(json, "visible"))
		json_object_set_new(object, "visible",
		                    json_boolean(tiled_flag(reader, json, "visible", true)));
	if (json_object_get(json, "opacity"))
		json_object_set_new(object, "opacity",
		                    number_json(tiled_number(reader, json, "opacity", 1, 0, 1)));
	if (json_object_get(json, "properties"))
		json_object_set_new(object, "properties", tiled_read_properties(reader, json));
	read_shape(reader, json, object);
	return object;
}

static void destroy(struct resource *resource)
{
	struct template_file *file = (struct template_file *)resource;
	json_decref(file->object);
	tileset_use_finish(&file->tileset);
	free(file);
}

static struct resource *read_template(struct tiled_reader *reader, const json_t *root)
{
	struct template_file *file = xcalloc(1, sizeof(*file));
	file->resource = (struct resource){ .references = 1, .destroy = destroy };
	file->object = tiled_read_object(reader, json_object_get(root, "object"));
	const json_t *tileset = json_object_get(root, "tileset");
	if (tileset)
		file->tileset = tiled_read_tileset_use(reader, tileset);
	return &file->resource;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	return tiled_decode(input, "template", read_template, error);
}

const struct asset_decoder template_decoder = { .decode = decode, .never_cached = true };
