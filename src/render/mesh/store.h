#ifndef RENDER_MESH_STORE_H
#define RENDER_MESH_STORE_H

#include "render/batch.h"
#include "render/egl.h"

/* A part of a model on the GPU. Its vertex array leaves the batch's attributes as they are. */
struct stored_part {
	GLuint array, buffers[2];
	GLsizei count; /* of indices; 0 until it is uploaded */
};

struct stored_model {
	struct attachment attachment;
	struct list link; /* in store.models */
	struct model_store *store;
	struct stored_part (*parts)[2]; /* as they are, and for flat shading */
	GLuint *textures;
	size_t part_count, texture_count, bytes;
	uint64_t used_in;
};

/* Keeps models in a renderer's buffers and textures, for as long as they are in use. */
struct model_store {
	const struct egl *egl;
	struct batch *batch;
	struct list models;
	uint64_t frame;
	size_t bytes;
	PFNGLGENVERTEXARRAYSOESPROC create_arrays;
	PFNGLBINDVERTEXARRAYOESPROC bind_array;
	PFNGLDELETEVERTEXARRAYSOESPROC delete_arrays;
};

enum store_outcome {
	STORE_LOADED,
	STORE_LATE,
	STORE_NO_MEMORY,
};

void model_store_init(struct model_store *store, const struct egl *egl, struct batch *batch);
/* Frees the models that have not been used for `age` frames. Returns whether there were any. */
bool model_store_shed(struct model_store *store, uint64_t age);

/* Uploads what is missing, a part or a texture at a time, until `deadline`. */
enum store_outcome model_store_load(struct model_store *store, struct model *model, bool is_flat,
                                    int64_t deadline);
/* NULL if none of it was loaded. */
const struct stored_model *model_store_find(const struct model_store *store,
                                            const struct model *model);

/* For what is of no model. */
bool stored_texture_init(GLuint *id, const struct model_texture *texture);
bool stored_part_init(struct stored_part *stored, struct model_store *store,
                      const struct model_part *part);
void stored_part_finish(struct stored_part *stored, const struct model_store *store);

#endif
