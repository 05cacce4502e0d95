#ifndef RENDER_MESH_MESHES_H
#define RENDER_MESH_MESHES_H

#include "render/mesh/depth.h"
#include "render/mesh/store.h"

enum mesh_fill {
	MESH_PLAIN,
	MESH_SKIN, /* see draw_mesh */
	MESH_TEXTURE,
	MESH_CUT, /* by its texture's alpha */
	MESH_FILLS,
};

/*
 * Draws the meshes of one layer of a view, which share a depth buffer. With perspective, what is
 * solid of them comes first. Quads are tested against that, but leave no depth of their own, so
 * their clear pixels hide nothing.
 */
struct meshes {
	struct batch *batch;
	struct model_store store;
	struct depth_buffers depth;
	struct program programs[MESH_FILLS][2]; /* without and with fog */
	uint64_t warm_kinds;                    /* see meshes_kinds_of */

	/* Of the layer. */
	struct clip_volume volume;
	float depth_ramp[2]; /* to clip space: x + y / W with perspective, or else x * depth */
	bool is_early;       /* only solid parts are drawn; set by the user */
	bool tests_quads;
};

/* The off-screen picture that a mesh wears. */
struct mesh_skin {
	struct texture *texture;
	struct rect texels;
};

void meshes_init(struct meshes *meshes, const struct egl *egl, struct batch *batch);
void meshes_finish(struct meshes *meshes);

/* Frees what has not been used lately, and without meshes every depth buffer. */
void meshes_begin_frame(struct meshes *meshes, const struct draw_list *list);

/*
 * Starts on the layer at `first` of a view, which has `volume` on the target. Returns where it
 * ends, and sets `is_early` if its meshes are to be drawn once before all its quads are.
 */
size_t meshes_begin_layer(struct meshes *meshes, const struct draw_list *list,
                          const struct draw_view *view, size_t first,
                          const struct clip_volume *volume);
void meshes_end_layer(struct meshes *meshes);
/* Only inside `area` of the target. */
void meshes_draw(struct meshes *meshes, const struct draw_mesh *mesh, const struct draw_quad *quad,
                 struct rect area, struct mesh_skin skin);
/* For a quad's program that has just come into use. */
void meshes_set_up_quads(const struct meshes *meshes, const struct program *program);

/* A bit for each pair of a fill and its wraps that the model needs. Drivers compile for each. */
uint64_t meshes_kinds_of(const struct model *model, bool with_skin);
/* Draws with those on the batch's target, so that no frame has to compile them. */
bool meshes_warm_up(struct meshes *meshes, uint64_t kinds, bool with_blending, struct error *error);

#endif
