#ifndef ASSET_MODEL_GLTF_DATA_H
#define ASSET_MODEL_GLTF_DATA_H

#include <jansson.h>

#include "asset/model/reader.h"

/* A glTF's JSON, and the bytes that it describes. */
struct gltf {
	struct model_reader *reader;
	json_t *root;
	ARRAY(struct asset_bytes) buffers;
	ARRAY(void *) decoded; /* from data URIs */
};

/* An array in a buffer, all of which is known to be there. With no `data`, it is absent. */
struct gltf_accessor {
	const uint8_t *data;
	size_t count, stride;
	int type, components;
	bool is_normalized;
};

/* Needs gltf_finish even if it fails. */
bool gltf_init(struct gltf *gltf, struct model_reader *reader, const struct asset_bytes *file);
void gltf_finish(struct gltf *gltf);

/* The item of the root's list `key` that `index` names; or NULL, and an error. */
json_t *gltf_item(const struct gltf *gltf, const char *key, const json_t *index);
/* Lends a buffer's or an image's bytes: none for a missing image, or while neighbours lack. */
bool gltf_open(struct gltf *gltf, const json_t *item, struct asset_bytes *bytes);

/* With no `index` it is absent. Otherwise it must have at least `count` elements. */
bool gltf_accessor_init(struct gltf_accessor *accessor, const struct gltf *gltf,
                        const json_t *index, size_t count);
/* Leaves alone those of the four that it does not have. */
void gltf_accessor_read(const struct gltf_accessor *accessor, size_t element,
                        double numbers[static 4]);
/* The first element of one with 16 components. */
void gltf_accessor_read_matrix(const struct gltf_accessor *accessor, double matrix[static 16]);

/* Likewise, for a list or a number that may be absent. */
void gltf_numbers(const json_t *object, const char *key, double *numbers, size_t count);
double gltf_number(const json_t *object, const char *key, double otherwise);

#endif
