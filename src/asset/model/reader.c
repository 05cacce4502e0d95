/* Tells a model's format by its content, and gathers what the format's reader finds. */
#include "asset/model/reader.h"

#include <string.h>

#include "base/log.h"

/* What a triangle takes in a growing array, and then in its part. */
#define TRIANGLE_BYTES 320
#define TRIANGLES_RESERVED 4096
#define MAX_MODEL_COORDINATE 1e12

static const struct neighbours *neighbours_of(const struct model_reader *reader)
{
	return (const struct neighbours *)reader->input->query->neighbours;
}

bool model_require(struct model_reader *reader, const char *name)
{
	const struct neighbour *neighbour = neighbours_find(neighbours_of(reader), name);
	return !neighbour || neighbour->file || error_set(reader->error, "%s", neighbour->fault);
}

bool model_open(struct model_reader *reader, const char *name, const struct asset_bytes **bytes)
{
	const struct neighbour *neighbour = neighbours_find(neighbours_of(reader), name);
	*bytes = neighbour && neighbour->file ? &neighbour->file->bytes : NULL;
	reader->lacks_neighbours |= !neighbour;
	for (size_t i = 0; i < reader->model->neighbours.count; i++)
		if (strcmp(reader->model->neighbours.items[i], name) == 0)
			return true;
	if (reader->model->neighbours.count == MAX_MODEL_FILES)
		return error_set(reader->error, "a model may name at most %d files",
		                 MAX_MODEL_FILES);
	*array_push(&reader->model->neighbours) = xstrdup(name);
	return true;
}

static bool are_equal(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct model_material)) == 0;
}

bool model_add_material(struct model_reader *reader, const struct model_material *material,
                        size_t *surface)
{
	for (*surface = 0; *surface < reader->surfaces.count; ++*surface)
		if (are_equal(&reader->surfaces.items[*surface].material, material))
			return true;
	if (*surface == MAX_MODEL_MATERIALS)
		return error_set(reader->error, "a model may have at most %d materials",
		                 MAX_MODEL_MATERIALS);
	*array_push(&reader->surfaces) = (struct model_surface){ .material = *material };
	return true;
}

/* Half a turn about X, which mirrors nothing. Adding 0 leaves no -0 to tell equal ones apart. */
static struct vec3 to_world_axes(struct vec3 v)
{
	return (struct vec3){ v.x + 0, 0 - v.y, 0 - v.z };
}

static void grow_bounds(struct model *model, struct vec3 at)
{
	struct vec3 low = model->low, high = model->high;
	model->low = (struct vec3){ MIN(low.x, at.x), MIN(low.y, at.y), MIN(low.z, at.z) };
	model->high = (struct vec3){ MAX(high.x, at.x), MAX(high.y, at.y), MAX(high.z, at.z) };
}

bool model_check_room(struct model_reader *reader, size_t triangles)
{
	return reader->model->triangles + triangles <= MAX_MODEL_TRIANGLES ||
	       error_set(reader->error, "a model may have at most %d triangles",
	                 MAX_MODEL_TRIANGLES);
}

bool model_add_triangle(struct model_reader *reader, size_t surface,
                        const struct model_vertex corners[static 3])
{
	struct model *model = reader->model;
	if (!model_check_room(reader, 1))
		return false;
	if (*reader->input->cancelled)
		return error_set(reader->error, "cancelled");
	if (model->triangles++ % TRIANGLES_RESERVED == 0 &&
	    !memory_reserve(reader->input->claim, (size_t)TRIANGLES_RESERVED * TRIANGLE_BYTES,
	                    reader->error))
		return false;

	for (int i = 0; i < 3; i++) {
		struct model_vertex corner = corners[i];
		struct vec3 at = to_world_axes(vec3_from_floats(corner.position));
		if (!(vec3_length(at) < MAX_MODEL_COORDINATE))
			return error_set(reader->error,
			                 "a vertex is not a number, or is too far out");
		grow_bounds(model, at);
		vec3_to_floats(corner.position, at);
		vec3_to_floats(corner.normal,
		               to_world_axes(vec3_unit(vec3_from_floats(corner.normal))));
		if (!isfinite(corner.uv[0] + corner.uv[1]))
			corner.uv[0] = corner.uv[1] = 0;
		*array_push(&reader->surfaces.items[surface].corners) = corner;
	}
	return true;
}

static bool read_any(struct model_reader *reader, struct asset_bytes *file)
{
	if (!asset_strip_mark(file, reader->error))
		return false;
	if (file->size == 0)
		return error_set(reader->error, "the file is empty");
	if (strncmp(file->data, "glTF", 4) == 0 || file->data[strspn(file->data, " \t\r\n")] == '{')
		return model_read_gltf(reader, file);
	if (strlen(file->data) < file->size)
		return error_set(reader->error, "not a model in OBJ, glTF or GLB; convert it");
	return model_read_obj(reader, file->data);
}

static bool make_parts(struct model_reader *reader)
{
	if (reader->model->triangles == 0)
		return error_set(reader->error, "it has no triangles; a model is OBJ, glTF or GLB");
	array_for_each(surface, &reader->surfaces) {
		surface_fill_normals(surface);
		surface_split(surface, reader->model);
	}
	const struct neighbours *neighbours = neighbours_of(reader);
	for (size_t i = 0; neighbours && i < neighbours->files.count; i++)
		if (neighbours->files.items[i].fault)
			log_client("%s: doing without %s", reader->input->query->path,
			           neighbours->files.items[i].fault);
	return true;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct model *model = model_create();
	model->low = (struct vec3){ INFINITY, INFINITY, INFINITY };
	model->high = vec3_scale(model->low, -1);
	struct model_reader reader = { .input = input, .error = error, .model = model };
	struct asset_bytes file;
	bool ok = asset_read_all(&file, input, "a model", MAX_MODEL_FILE_SIZE, error) &&
	          read_any(&reader, &file);
	free(file.data);
	ok = ok && (reader.lacks_neighbours || make_parts(&reader));
	array_for_each(surface, &reader.surfaces)
		array_finish(&surface->corners);
	array_finish(&reader.surfaces);
	if (ok)
		return &model->resource;
	resource_unref(&model->resource);
	return NULL;
}

/* Even a small file may name large ones. */
static bool is_slow(const struct asset_input *input)
{
	return input->query->neighbours;
}

const struct asset_decoder model_decoder = { .is_slow = is_slow, .decode = decode };
