#ifndef RENDER_BATCH_H
#define RENDER_BATCH_H

#include "draw/list.h"
#include "render/program.h"
#include "render/texture.h"

struct vertex {
	float x, y, w;
	float u, v;
	struct color color;
	float extra; /* the depth, for fog; or a light's intensity */
};

/* All that must be the same for quads to share a draw call. */
struct batch_state {
	const struct program *program;
	struct texture *texture;
	bool smooth;
	bool opaque; /* replaces the target's pixels */
	enum blend blend;
};

/* Gathers quads into as few draw calls as their states allow. */
struct batch {
	GLuint vertex_buffer, index_buffer;
	ARRAY(struct vertex) vertices;
	struct batch_state state;
	struct draw_fog fog;
	int target_width, target_height;
	unsigned draw_calls, target_switches, vertex_count; /* for the caller to reset */
};

void batch_init(struct batch *batch);
void batch_finish(struct batch *batch);

/* Switches to a target and clears it first, which spares a tiling GPU from loading it. */
void batch_begin_target(struct batch *batch, GLuint framebuffer, int width, int height,
                        struct color premultiplied);
/* Draws what is pending if it has another state. */
void batch_set_state(struct batch *batch, const struct batch_state *state);
/* For the programs that have fog. */
void batch_set_fog(struct batch *batch, const struct draw_fog *fog);
/* Returns four vertices to fill in, in order around the quad. */
struct vertex *batch_add_quad(struct batch *batch);
void batch_flush(struct batch *batch);

#endif
