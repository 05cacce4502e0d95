/* Wavefront OBJ. Lines, points and curves are passed over. */
#include <strings.h>

#include "asset/model/mtl.h"
#include "asset/model/polygon.h"
#include "base/saved_text.h"

#define MAX_OBJ_VECTORS 3000000
#define VECTORS_RESERVED 4096

struct vector {
	float numbers[3];
	struct color color;
};

typedef ARRAY(struct vector) vector_array;

struct obj {
	struct model_reader *reader;
	vector_array positions, uvs, normals;
	struct mtl_library library;
	struct mtl_material *material, plain;
	size_t surface;
	ARRAY(struct model_vertex) face;
};

/* A position may be followed by a colour, from 0 to 1 or to 255. */
static bool read_vector(struct obj *obj, vector_array *vectors, const char *text, int least)
{
	struct model_reader *reader = obj->reader;
	double numbers[6] = { 0 };
	int count = wavefront_read_numbers(text, numbers, LENGTH(numbers));
	if (count < least)
		return error_set(reader->error, "a vertex lacks a number");
	if (vectors->count == MAX_OBJ_VECTORS)
		return error_set(reader->error, "an OBJ may have at most %d vertices",
		                 MAX_OBJ_VECTORS);
	if (vectors->count % VECTORS_RESERVED == 0 &&
	    !memory_reserve(reader->input->claim, 2 * sizeof(struct vector) * VECTORS_RESERVED,
	                    reader->error))
		return false;
	struct vector *vector = array_push(vectors);
	vec3_to_floats(vector->numbers, vec3_from_numbers(numbers));
	double full = fmax(fmax(numbers[3], numbers[4]), numbers[5]) >= 2 ? 255 : 1;
	vector->color = count < 6 ? COLOR_WHITE
	                          : (struct color){ channel_from_share(numbers[3] / full),
		                                    channel_from_share(numbers[4] / full),
		                                    channel_from_share(numbers[5] / full), 255 };
	return true;
}

/* An index counts from 1, or back from the last. Moves `*text` past it and its slash. */
static bool look_up(struct obj *obj, const vector_array *vectors, char **text, struct vector *found)
{
	char *start = *text;
	long index = strtol(start, text, 10), count = (long)vectors->count;
	bool is_given = *text > start;
	*text += **text == '/';
	*found = (struct vector){ 0 };
	/* Some programs number normals and texture coordinates that they have not written. */
	if (vectors != &obj->positions && (!is_given || count == 0))
		return true;
	if (index == 0 || index > count || index < -count)
		return error_set(obj->reader->error, "a face names vertex %ld, of %ld so far",
		                 index, count);
	*found = vectors->items[index > 0 ? index - 1 : count + index];
	return true;
}

static bool read_face(struct obj *obj, char *rest)
{
	const double *paint = obj->material->color;
	struct color color = { channel_from_share(paint[0]), channel_from_share(paint[1]),
		               channel_from_share(paint[2]),
		               channel_from_share(obj->material->alpha) };
	obj->face.count = 0;
	while (*rest && *rest != '#') {
		char *word = wavefront_cut_word(&rest);
		struct vector position, uv, normal;
		if (!look_up(obj, &obj->positions, &word, &position) ||
		    !look_up(obj, &obj->uvs, &word, &uv) ||
		    !look_up(obj, &obj->normals, &word, &normal))
			return false;
		if (obj->face.count == MAX_FACE_CORNERS)
			return error_set(obj->reader->error, "a face may have at most %d corners",
			                 MAX_FACE_CORNERS);
		struct model_vertex *corner = array_push(&obj->face);
		*corner = (struct model_vertex){ .uv = { uv.numbers[0], 1 - uv.numbers[1] },
			                         .color = color_multiply(position.color, color) };
		memcpy(corner->position, position.numbers, sizeof(corner->position));
		memcpy(corner->normal, normal.numbers, sizeof(corner->normal));
	}
	return model_add_polygon(obj->reader, obj->surface, obj->face.items, obj->face.count);
}

/* Names are parted by spaces, but may have them too. */
static bool read_libraries(struct obj *obj, char *rest)
{
	for (char *end; (end = strcasestr(rest, ".mtl ")); rest = end + strlen(".mtl ")) {
		end[strlen(".mtl")] = '\0';
		if (!mtl_read(&obj->library, obj->reader, text_trim(rest, " ")))
			return false;
	}
	rest = text_trim(rest, " \"");
	return !*rest || *rest == '#' || mtl_read(&obj->library, obj->reader, rest);
}

static bool use_material(struct obj *obj, const char *name)
{
	obj->material = table_get(&obj->library.by_name, name);
	if (!obj->material)
		obj->material = &obj->plain;
	return mtl_use(&obj->library, obj->reader, obj->material, &obj->surface);
}

static bool read_statement(struct obj *obj, char *rest)
{
	const char *keyword = wavefront_cut_word(&rest);
	if (*obj->reader->input->cancelled)
		return error_set(obj->reader->error, "cancelled");
	if (strcasecmp(keyword, "mtllib") == 0)
		return read_libraries(obj, rest);
	if (strcasecmp(keyword, "usemtl") == 0)
		return use_material(obj, rest);
	if (obj->reader->lacks_neighbours)
		return true;
	if (strcasecmp(keyword, "v") == 0)
		return read_vector(obj, &obj->positions, rest, 3);
	if (strcasecmp(keyword, "vt") == 0)
		return read_vector(obj, &obj->uvs, rest, 1);
	if (strcasecmp(keyword, "vn") == 0)
		return read_vector(obj, &obj->normals, rest, 0);
	return strcasecmp(keyword, "f") != 0 || read_face(obj, rest);
}

/* A line that ends with a backslash goes on in the next, unless it is a comment. */
static char *cut_statement(char **text, int *line)
{
	char *start = text_cut_line(text), *end = strchr(start, '\0');
	for (++*line; *text && *start != '#' && end > start && end[-1] == '\\'; ++*line) {
		memset(end - 1, ' ', (size_t)(*text - end + 1));
		end = strchr(text_cut_line(text), '\0');
	}
	return text_trim(start, " \t");
}

/* OBJ cannot say that a face has two sides, but a lone sheet is surely meant to. */
static bool is_sheet(const struct model_reader *reader)
{
	struct vec3 first = { 0 };
	array_for_each(surface, &reader->surfaces) {
		for (size_t i = 0; i < surface->corners.count; i += 3) {
			struct vec3 normal = triangle_normal(&surface->corners.items[i]);
			if (vec3_length(first) == 0)
				first = normal;
			if (vec3_length(normal) > 0 && vec3_dot(first, normal) < 0.999)
				return false;
		}
	}
	return true;
}

bool model_read_obj(struct model_reader *reader, char *text)
{
	struct obj obj = { .reader = reader, .plain = MTL_DEFAULT };
	bool ok = use_material(&obj, "");
	int line = 0;
	while (ok && text)
		ok = read_statement(&obj, cut_statement(&text, &line));
	if (!ok)
		*reader->input->error_line = line;
	if (ok && is_sheet(reader))
		array_for_each(surface, &reader->surfaces)
			surface->material.double_sided = true;
	array_finish(&obj.positions);
	array_finish(&obj.uvs);
	array_finish(&obj.normals);
	array_finish(&obj.face);
	mtl_finish(&obj.library);
	return ok;
}
