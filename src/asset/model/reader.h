#ifndef ASSET_MODEL_READER_H
#define ASSET_MODEL_READER_H

#include "asset/model/neighbours.h"
#include "draw/model.h"

#define MAX_MODEL_TRIANGLES 1000000
#define MAX_MODEL_MATERIALS 1024

/* The triangles of one material, three corners at a time. */
struct model_surface {
	struct model_material material;
	ARRAY(struct model_vertex) corners;
};

/* A model being built from what a file format's reader hands over. */
struct model_reader {
	const struct asset_input *input;
	struct error *error;
	struct model *model;
	ARRAY(struct model_surface) surfaces;
	size_t texels;
	bool lacks_neighbours; /* so the reader need only find out which others it names */
};

/* `text` may be overwritten. */
bool model_read_obj(struct model_reader *reader, char *text);
bool model_read_gltf(struct model_reader *reader, const struct asset_bytes *file);

/* Lends a file that the model names. Gives NULL if it is missing, or sets `lacks_neighbours`. */
bool model_open(struct model_reader *reader, const char *name, const struct asset_bytes **bytes);
/* Fails if one that the model cannot do without is missing. */
bool model_require(struct model_reader *reader, const char *name);
/* Decodes a picture, and gives the number by which a material knows it; 0 for NULL. */
bool model_add_texture(struct model_reader *reader, const struct asset_bytes *picture, int *number);
/* Gives the index of the material's surface. Equal ones share it. */
bool model_add_material(struct model_reader *reader, const struct model_material *material,
                        size_t *surface);
/* Fails if so many more would be too many. */
bool model_check_room(struct model_reader *reader, size_t triangles);
/* In the file's axes, where Y is up and Z towards the viewer. A normal of 0 is worked out. */
bool model_add_triangle(struct model_reader *reader, size_t surface,
                        const struct model_vertex corners[static 3]);

/* Gives each corner with no normal that of the faces around it, short of any crease. */
void surface_fill_normals(struct model_surface *surface);
/* Adds it to the model as indexed parts. */
void surface_split(const struct model_surface *surface, struct model *model);

static inline uint8_t channel_from_share(double share)
{
	return (uint8_t)lround(255 * fmin(fmax(share, 0), 1));
}

#endif
