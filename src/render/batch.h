#ifndef RENDER_BATCH_H
#define RENDER_BATCH_H

#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "draw/list.h"
#include "render/program.h"
#include "render/stats.h"
#include "render/texture.h"

struct vertex {
	float x, y, w;
	float u, v;
	struct color color;
	float extra; /* the depth, for fog; or a light's intensity */
};

/* An upright quad with no perspective: its two edges each way, and the texture's at those. */
struct upright_quad {
	float x[2], y[2], across[2], down[2];
	struct color color;
	float extra;
	bool is_sideways; /* `across` is then v, and `down` is u */
	bool is_one_to_one;
};

/* What a vertex also has when it runs a pass of an effect; see effect.vert. */
struct pass_vertex {
	float source[4], input[4], frame[4];
	struct color fill;
};

/* All that must be the same for quads to share a draw call. */
struct batch_state {
	const struct program *program;
	/*
	 * If not NULL, it draws a batch whose quads are all white and one to one. Only those are
	 * sure to get the same pixels from either program, whatever shares their batch.
	 */
	const struct program *untinted;
	struct texture *texture;
	struct texture *second_texture; /* set for a pass, and only then */
	uint64_t setup_hash;            /* stands for a pass's uniforms */
	bool smooth;
	enum blend blend;
};

/* Gathers quads into as few draw calls as their states allow. */
struct batch {
	GLuint vertex_buffer, pass_buffer, index_buffer;
	PFNGLMULTIDRAWELEMENTSEXTPROC draw_runs; /* set on llvmpipe only */
	ARRAY(struct vertex) vertices;
	ARRAY(struct pass_vertex) pass_vertices;
	struct pass_vertex pass_vertex; /* for the quads that are added next */
	struct batch_state state;
	struct draw_fog fog;
	int target_width, target_height;
	struct box clip;
	bool has_indices;
	bool needs_tint; /* for some quad that is pending */
	/* These two are for the caller to reset. */
	struct render_stats stats;
	bool has_left_out; /* quads, for want of the driver's memory */
};

void batch_init(struct batch *batch);
void batch_finish(struct batch *batch);

/*
 * Switches to a target. Clearing it to `background`, if not NULL, spares a tiler from loading it.
 */
void batch_begin_target(struct batch *batch, GLuint framebuffer, int width, int height,
                        const struct color *background);
/* Until the next target, only `box` is drawn on. Those pixels come out as they would without. */
void batch_clip(struct batch *batch, struct box box);
/* Draws what is pending if it has another state. Returns whether the state changed. */
bool batch_set_state(struct batch *batch, const struct batch_state *state);
/* For the programs that have fog. */
void batch_set_fog(struct batch *batch, const struct draw_fog *fog);
/* The corners are in order around it. */
void batch_add_quad(struct batch *batch, const struct vertex corners[static 4]);
void batch_add_upright(struct batch *batch, const struct upright_quad *quad);
void batch_flush(struct batch *batch);

/* For what draws by itself, between batches. */
void batch_apply_blend(enum blend blend);
void batch_apply_fog(const struct program *program, const struct draw_fog *fog);

#endif
