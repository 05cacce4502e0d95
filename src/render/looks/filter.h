#ifndef RENDER_LOOKS_FILTER_H
#define RENDER_LOOKS_FILTER_H

#include "output/buffer.h"
#include "render/canvas.h"
#include "render/precompile.h"

/*
 * Runs an output effect that a client gave, a preset or a shader, between the canvas and the last
 * pass. That then takes the result in place of the canvas.
 */
struct filter {
	struct precompiler *precompiler;
	struct list presets;
	struct texture texture; /* that a shader writes */
	bool lacks_memory;      /* when it last ran */

	/* The latest result. */
	struct texture *result;
	struct affine placement;
	struct buffer_content content;
};

void filter_init(struct filter *filter, struct precompiler *precompiler);
void filter_finish(struct filter *filter);

static inline bool filter_takes(const struct shader *shader)
{
	return shader && !shader->file;
}

/* Compiles a preset ahead of its first frame. `report` may be NULL. */
bool filter_prepare(struct filter *filter, struct shader *shader, struct shader_report *report,
                    struct error *error);
/* Frees the textures of all but `in_use`, which may be NULL. */
void filter_shed(struct filter *filter, const struct shader *in_use);

/*
 * Runs the list's output effect on the canvas, unless it has just done so for this `content`. Lends
 * the result, and makes `placement`, the canvas's, that of the result. NULL if it cannot be had.
 */
struct texture *filter_run(struct filter *filter, struct canvas *canvas,
                           const struct draw_list *list, struct buffer_content content,
                           struct affine *placement);

#endif
