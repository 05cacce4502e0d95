#include "render/mesh/store.h"

#include "base/clock.h"
#include "render/gl.h"

void model_store_init(struct model_store *store, const struct egl *egl, struct batch *batch)
{
	/* Every one of Mesa's drivers has these. */
	*store = (struct model_store){
		.egl = egl,
		.batch = batch,
		.create_arrays = PROC(PFNGLGENVERTEXARRAYSOESPROC, glGenVertexArraysOES),
		.bind_array = PROC(PFNGLBINDVERTEXARRAYOESPROC, glBindVertexArrayOES),
		.delete_arrays = PROC(PFNGLDELETEVERTEXARRAYSOESPROC, glDeleteVertexArraysOES),
	};
	list_init(&store->models);
}

void stored_part_finish(struct stored_part *stored, const struct model_store *store)
{
	store->delete_arrays(1, &stored->array);
	glDeleteBuffers(LENGTH(stored->buffers), stored->buffers);
	*stored = (struct stored_part){ 0 };
}

static void destroy(struct attachment *attachment)
{
	struct stored_model *stored = CONTAINER_OF(attachment, struct stored_model, attachment);
	struct model_store *store = stored->store;
	egl_make_current(store->egl);
	for (size_t i = 0; i < 2 * stored->part_count; i++)
		stored_part_finish(&stored->parts[i / 2][i % 2], store);
	glDeleteTextures((GLsizei)stored->texture_count, stored->textures);
	store->bytes -= stored->bytes;
	list_remove(&attachment->link);
	list_remove(&stored->link);
	free(stored->parts);
	free(stored->textures);
	free(stored);
}

bool model_store_shed(struct model_store *store, uint64_t age)
{
	size_t before = store->bytes;
	list_for_each_safe(struct stored_model, stored, &store->models, link)
		if (store->frame - stored->used_in >= age)
			destroy(&stored->attachment);
	return store->bytes < before;
}

const struct stored_model *model_store_find(const struct model_store *store,
                                            const struct model *model)
{
	return (struct stored_model *)attachment_find(&model->attachments, store);
}

static void point_at(enum attribute attribute, GLint size, GLenum type, size_t offset)
{
	gl_point_attribute(attribute, size, type, sizeof(struct model_vertex), offset);
	glEnableVertexAttribArray(attribute);
}

bool stored_part_init(struct stored_part *stored, struct model_store *store,
                      const struct model_part *part)
{
	glGetError(); /* or an earlier one would hide ours */
	store->create_arrays(1, &stored->array);
	store->bind_array(stored->array);
	glGenBuffers(LENGTH(stored->buffers), stored->buffers);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, stored->buffers[0]);
	glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(part->indices.count * sizeof(uint16_t)),
	             part->indices.items, GL_STATIC_DRAW);
	glBindBuffer(GL_ARRAY_BUFFER, stored->buffers[1]);
	glBufferData(GL_ARRAY_BUFFER,
	             (GLsizeiptr)(part->vertices.count * sizeof(struct model_vertex)),
	             part->vertices.items, GL_STATIC_DRAW);
	point_at(ATTRIBUTE_POSITION, 3, GL_FLOAT, offsetof(struct model_vertex, position));
	point_at(ATTRIBUTE_TEXCOORD, 2, GL_FLOAT, offsetof(struct model_vertex, uv));
	point_at(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(struct model_vertex, color));
	point_at(ATTRIBUTE_EXTRA, 3, GL_FLOAT, offsetof(struct model_vertex, normal));
	store->bind_array(0);
	glBindBuffer(GL_ARRAY_BUFFER, store->batch->vertex_buffer);
	stored->count = (GLsizei)part->indices.count;
	if (glGetError() == GL_OUT_OF_MEMORY)
		stored_part_finish(stored, store);
	return stored->count;
}

/* GLES 2.0 has no flat varyings, so each triangle gets vertices of its own. */
static bool init_flat(struct stored_part *stored, struct model_store *store,
                      const struct model_part *part)
{
	struct model_part flat = { 0 };
	array_reserve(&flat.vertices, part->indices.count);
	for (size_t i = 0; i < part->indices.count; i++) {
		*array_push(&flat.indices) = (uint16_t)i;
		*array_push(&flat.vertices) = part->vertices.items[part->indices.items[i]];
		if (i % 3 < 2)
			continue;
		struct model_vertex *corners = &flat.vertices.items[i - 2];
		struct vec3 normal = triangle_normal(corners);
		for (int j = 0; j < 3; j++)
			vec3_to_floats(corners[j].normal, normal);
	}
	bool ok = stored_part_init(stored, store, &flat);
	array_finish(&flat.indices);
	array_finish(&flat.vertices);
	return ok;
}

bool stored_texture_init(GLuint *id, const struct model_texture *texture)
{
	glGetError();
	glGenTextures(1, id);
	glBindTexture(GL_TEXTURE_2D, *id);
	const uint8_t *pixels = texture->pixels;
	for (int level = 0; (texture->width | texture->height) >> level; level++) {
		int width = MAX(texture->width >> level, 1),
		    height = MAX(texture->height >> level, 1);
		glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, width, height, 0, GL_RGBA,
		             GL_UNSIGNED_BYTE, pixels);
		pixels += 4 * (size_t)width * (size_t)height;
	}
	if (glGetError() != GL_OUT_OF_MEMORY)
		return true;
	glDeleteTextures(1, id);
	*id = 0;
	return false;
}

static struct stored_model *find_or_add(struct model_store *store, struct model *model)
{
	struct stored_model *stored = (struct stored_model *)model_store_find(store, model);
	if (stored)
		return stored;
	stored = xcalloc(1, sizeof(*stored));
	*stored = (struct stored_model){
		.attachment = { .owner = store, .destroy = destroy },
		.store = store,
		.parts = xcalloc(model->parts.count, sizeof(*stored->parts)),
		.textures = xcalloc(model->textures.count + 1, sizeof(GLuint)),
		.part_count = model->parts.count,
		.texture_count = model->textures.count,
	};
	list_append(&model->attachments, &stored->attachment.link);
	list_append(&store->models, &stored->link);
	return stored;
}

static void count_bytes(struct stored_model *stored, size_t bytes)
{
	stored->bytes += bytes;
	stored->store->bytes += bytes;
}

static bool load_texture(struct stored_model *stored, const struct model *model, int number)
{
	if (!number || stored->textures[number - 1])
		return true;
	const struct model_texture *texture = &model->textures.items[number - 1];
	size_t bytes = 4 * (size_t)texture->width * (size_t)texture->height * 4 / 3;
	if (!gpu_bytes_are_affordable(bytes) ||
	    !stored_texture_init(&stored->textures[number - 1], texture))
		return false;
	count_bytes(stored, bytes);
	return true;
}

enum store_outcome model_store_load(struct model_store *store, struct model *model, bool is_flat,
                                    int64_t deadline)
{
	struct stored_model *stored = find_or_add(store, model);
	stored->used_in = store->frame;
	for (size_t i = 0; i < model->parts.count; i++) {
		const struct model_part *part = &model->parts.items[i];
		struct stored_part *own = &stored->parts[i][is_flat];
		if (own->count)
			continue;
		if (monotonic_now() > deadline)
			return STORE_LATE;
		size_t vertices = is_flat ? part->indices.count : part->vertices.count;
		size_t bytes = vertices * sizeof(struct model_vertex) +
		               part->indices.count * sizeof(uint16_t);
		if (!load_texture(stored, model, part->material.texture) ||
		    !gpu_bytes_are_affordable(bytes) ||
		    !(is_flat ? init_flat : stored_part_init)(own, store, part))
			return STORE_NO_MEMORY;
		count_bytes(stored, bytes);
	}
	return STORE_LOADED;
}
