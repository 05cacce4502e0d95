#include "asset/model/gltf_data.h"

#include <string.h>

#include "asset/byte_order.h"
#include "base/base64.h"
#include "base/json_cost.h"
#include "base/path.h"

#define GLB_HEADER 12
#define CHUNK_HEADER 8
#define MAX_GLTF_STRIDE 252

enum component_type {
	COMPONENT_INT8 = 5120,
	COMPONENT_UINT8,
	COMPONENT_INT16,
	COMPONENT_UINT16,
	COMPONENT_UINT32 = 5125,
	COMPONENT_FLOAT,
};

void gltf_numbers(const json_t *object, const char *key, double *numbers, size_t count)
{
	const json_t *list = json_object_get(object, key);
	for (size_t i = 0; i < MIN(count, json_array_size(list)); i++)
		numbers[i] = json_number_value(json_array_get(list, i));
}

double gltf_number(const json_t *object, const char *key, double otherwise)
{
	const json_t *number = json_object_get(object, key);
	return json_is_number(number) ? json_number_value(number) : otherwise;
}

/* What is absurd comes out as more than any file holds, and still adds up in 32 bits. */
static size_t size_at(const json_t *object, const char *key)
{
	double size = gltf_number(object, key, 0);
	return size >= 0 && size <= MAX_MODEL_FILE_SIZE ? (size_t)size : MAX_MODEL_FILE_SIZE + 1;
}

json_t *gltf_item(const struct gltf *gltf, const char *key, const json_t *index)
{
	const json_t *list = json_object_get(gltf->root, key);
	double number = json_is_number(index) ? json_number_value(index) : -1;
	if (number >= 0 && number < (double)json_array_size(list))
		return json_array_get(list, (size_t)number);
	error_format(gltf->reader->error, "a damaged glTF: \"%s\" has no item %g", key, number);
	return NULL;
}

static bool open_view(const struct gltf *gltf, const json_t *view, struct asset_bytes *bytes)
{
	size_t buffer = size_at(view, "buffer"), offset = size_at(view, "byteOffset");
	bytes->size = size_at(view, "byteLength");
	if (!view)
		return false;
	if (buffer >= gltf->buffers.count || !gltf->buffers.items[buffer].data ||
	    offset + bytes->size > gltf->buffers.items[buffer].size)
		return error_set(gltf->reader->error,
		                 "a damaged glTF: a buffer is shorter than its views");
	bytes->data = gltf->buffers.items[buffer].data + offset;
	return true;
}

static bool open_data(struct gltf *gltf, const char *uri, struct asset_bytes *bytes)
{
	struct model_reader *reader = gltf->reader;
	const char *text = strstr(uri, ";base64,");
	if (!memory_reserve(reader->input->claim, strlen(uri), reader->error))
		return false;
	text = text ? text + strlen(";base64,") : NULL;
	bytes->data = text ? (char *)base64_decode(text, strlen(text), &bytes->size) : NULL;
	*array_push(&gltf->decoded) = bytes->data;
	return bytes->data || error_set(reader->error, "a damaged glTF: a data URI is not base64");
}

bool gltf_open(struct gltf *gltf, const json_t *item, struct asset_bytes *bytes)
{
	*bytes = (struct asset_bytes){ 0 };
	const char *uri = json_string_value(json_object_get(item, "uri"));
	if (!uri)
		return gltf->reader->lacks_neighbours ||
		       open_view(
			       gltf,
			       gltf_item(gltf, "bufferViews", json_object_get(item, "bufferView")),
			       bytes);
	if (strncmp(uri, "data:", strlen("data:")) == 0)
		return open_data(gltf, uri, bytes);
	if (strstr(uri, "://"))
		return error_set(gltf->reader->error, "%s: a model can name only files", uri);
	char *name = path_from_uri(uri);
	const struct asset_bytes *file;
	bool is_buffer = json_object_get(item, "byteLength");
	bool ok = model_open(gltf->reader, name, &file) &&
	          (!is_buffer || model_require(gltf->reader, name));
	if (file)
		*bytes = *file;
	free(name);
	return ok;
}

static size_t size_of_component(int type)
{
	if (type == COMPONENT_UINT32 || type == COMPONENT_FLOAT)
		return 4;
	return type == COMPONENT_INT8 || type == COMPONENT_UINT8     ? 1
	       : type == COMPONENT_INT16 || type == COMPONENT_UINT16 ? 2
	                                                             : 0;
}

static int count_components(const char *type)
{
	static const char *const types[] = { "SCALAR", "VEC2", "VEC3", "VEC4" };
	for (int i = 0; type && i < (int)LENGTH(types); i++)
		if (strcmp(type, types[i]) == 0)
			return i + 1;
	return type && strcmp(type, "MAT4") == 0 ? 16 : 0;
}

bool gltf_accessor_init(struct gltf_accessor *accessor, const struct gltf *gltf,
                        const json_t *index, size_t count)
{
	struct error *error = gltf->reader->error;
	*accessor = (struct gltf_accessor){ 0 };
	if (!index)
		return true;
	const json_t *json = gltf_item(gltf, "accessors", index);
	if (!json)
		return false;
	if (json_object_get(json, "sparse"))
		return error_set(error, "sparse accessors are not supported; export it without");
	const json_t *view = gltf_item(gltf, "bufferViews", json_object_get(json, "bufferView"));
	struct asset_bytes bytes;
	if (!open_view(gltf, view, &bytes))
		return false;

	accessor->count = size_at(json, "count");
	accessor->type = (int)size_at(json, "componentType");
	accessor->components = count_components(json_string_value(json_object_get(json, "type")));
	accessor->is_normalized = json_is_true(json_object_get(json, "normalized"));
	size_t size = size_of_component(accessor->type) * (size_t)accessor->components;
	size_t offset = size_at(json, "byteOffset");
	accessor->stride = MAX(size_at(view, "byteStride"), size);
	if (size == 0 || accessor->stride > MAX_GLTF_STRIDE || accessor->count < MAX(count, 1) ||
	    offset + (uint64_t)accessor->stride * (accessor->count - 1) + size > bytes.size)
		return error_set(error, "a damaged glTF: accessor %g does not fit its data",
		                 json_number_value(index));
	accessor->data = (const uint8_t *)bytes.data + offset;
	return true;
}

void gltf_accessor_read(const struct gltf_accessor *accessor, size_t element,
                        double numbers[static 4])
{
	size_t size = size_of_component(accessor->type);
	bool is_signed = accessor->type == COMPONENT_INT8 || accessor->type == COMPONENT_INT16;
	double range = (double)(UINT64_C(1) << 8 * size), top = (is_signed ? range / 2 : range) - 1;
	for (int i = 0; i < MIN(accessor->components, 4); i++) {
		union {
			uint32_t whole;
			float real;
		} word = { little_endian(accessor->data + element * accessor->stride + i * size,
			                 size) };
		double whole = word.whole > top ? word.whole - range : word.whole;
		numbers[i] = accessor->type == COMPONENT_FLOAT ? word.real
		             : accessor->is_normalized         ? fmax(whole / top, -1)
		                                               : whole;
	}
}

void gltf_accessor_read_matrix(const struct gltf_accessor *accessor, double matrix[static 16])
{
	struct gltf_accessor columns = *accessor;
	columns.stride = 4 * size_of_component(accessor->type);
	for (size_t i = 0; i < 4; i++)
		gltf_accessor_read(&columns, i, matrix + 4 * i);
}

static bool split_glb(const struct asset_bytes *file, struct asset_bytes *text,
                      struct asset_bytes *binary, struct error *error)
{
	*text = (struct asset_bytes){ 0 };
	if (file->size >= GLB_HEADER && little_endian(file->data + 4, 4) != 2)
		return error_set(error, "only version 2 of GLB is supported; convert it");
	for (size_t at = GLB_HEADER; !binary->data && at + CHUNK_HEADER <= file->size;) {
		const char *type = file->data + at + 4;
		struct asset_bytes chunk = { file->data + at + CHUNK_HEADER,
			                     little_endian(file->data + at, 4) };
		if (chunk.size > file->size - at - CHUNK_HEADER)
			return error_set(error, "a truncated GLB: it ends after %zu bytes",
			                 file->size);
		if (memcmp(type, "JSON", 4) == 0)
			*text = chunk;
		else if (memcmp(type, "BIN", 4) == 0)
			*binary = chunk;
		at += CHUNK_HEADER + chunk.size;
	}
	if (!text->data)
		return error_set(error, "a damaged GLB: it has no JSON");
	text->size = strnlen(text->data, text->size); /* some pad it with zeros */
	return true;
}

/* Further materials change only the shine, and the lights of a file are left out. */
static bool is_supported(const char *extension)
{
	static const char *const starts[] = { "KHR_materials_", "KHR_texture_transform",
		                              "KHR_mesh_quantization", "KHR_lights_punctual",
		                              "EXT_texture_webp" };
	for (size_t i = 0; i < LENGTH(starts); i++)
		if (strncmp(extension, starts[i], strlen(starts[i])) == 0)
			return true;
	return false;
}

static bool check_needs(const json_t *root, struct error *error)
{
	const char *version =
		json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
	if (!version)
		return error_set(error, "it is JSON, but not a glTF model");
	if (version[0] != '2')
		return error_set(error, "it is glTF %s, and only version 2 is supported", version);
	size_t index;
	const json_t *name;
	json_array_foreach(json_object_get(root, "extensionsRequired"), index, name)
		if (json_is_string(name) && !is_supported(json_string_value(name)))
			return error_set(error,
			                 "it needs %s, which is not supported; export it without",
			                 json_string_value(name));
	return true;
}

bool gltf_init(struct gltf *gltf, struct model_reader *reader, const struct asset_bytes *file)
{
	*gltf = (struct gltf){ .reader = reader };
	struct asset_bytes text = *file, binary = { 0 };
	if ((file->data[0] == 'g' && !split_glb(file, &text, &binary, reader->error)) ||
	    !json_cost_check(text.data, text.size, reader->input->claim, reader->error))
		return false;
	json_error_t fault;
	gltf->root = json_loadb(text.data, text.size, JSON_DECODE_INT_AS_REAL, &fault);
	if (!gltf->root)
		return error_set(reader->error, "a damaged glTF: line %d: %s", fault.line,
		                 fault.text);
	if (!check_needs(gltf->root, reader->error))
		return false;

	size_t index;
	const json_t *buffer;
	json_array_foreach(json_object_get(gltf->root, "buffers"), index, buffer) {
		struct asset_bytes bytes = index == 0 ? binary : (struct asset_bytes){ 0 };
		if (json_is_string(json_object_get(buffer, "uri")) &&
		    !gltf_open(gltf, buffer, &bytes))
			return false;
		*array_push(&gltf->buffers) = bytes;
	}
	return true;
}

void gltf_finish(struct gltf *gltf)
{
	array_for_each(bytes, &gltf->decoded)
		free(*bytes);
	array_finish(&gltf->decoded);
	array_finish(&gltf->buffers);
	json_decref(gltf->root);
}
