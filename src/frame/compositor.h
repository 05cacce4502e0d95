#ifndef FRAME_COMPOSITOR_H
#define FRAME_COMPOSITOR_H

#include "frame/composition.h"
#include "frame/overlay.h"
#include "frame/screen_types.h"
#include "frame/shortage.h"
#include "output/output.h"
#include "render/renderer.h"

/* An output with its renderer: turns stages into pixels. */
struct compositor {
	struct output *output;
	struct renderer *renderer;
	struct screen_settings settings;
	struct overlay *overlay; /* owned; NULL while it is off */
	struct stage *effects;   /* holds the setting's chain, with a reference; may be NULL */
	struct shortage shortage;
	int64_t halved_until;      /* when off-screen pictures next try their full resolution */
	uint64_t overflowed;       /* a hash of the last stage that was too much for a frame */
	size_t warmed, warmed_own; /* how many steps of the renderer's warm-up are done */

	/* From compositor_set. */
	struct draw_list list;
	struct outlook outlooks[STACK_PLACES];
	struct composition composition;
	const struct stage *stage; /* whose canvas it is; NULL if it has none */
	struct affine placement;

	struct output_buffer *offscreen; /* for captures; may be NULL */
	struct render_stats stats;       /* of the last frame that was drawn or written */
};

enum composed {
	COMPOSED_FRAME,
	COMPOSED_NOTHING, /* since the frame would equal the last */
	COMPOSED_FAILURE,
};

/* It can draw once it has taken an output. */
void compositor_init(struct compositor *compositor, const struct screen_settings *settings);
/* Takes over `output` even if it fails, in which case it keeps the one that it had. */
bool compositor_take_output(struct compositor *compositor, struct output *output,
                            struct error *error);
void compositor_finish(struct compositor *compositor);

/* Of memory. It should draw again from time to time. */
static inline bool compositor_is_starved(const struct compositor *compositor)
{
	return compositor->shortage.known.count > 0;
}

/* What screen_area gives. */
struct box compositor_area(const struct compositor *compositor);
/* The width of one of the output's pixels over its height. */
double compositor_pixel_aspect(const struct compositor *compositor);
/* From the stage's canvas to the output. Takes NULL. */
struct affine compositor_placement(const struct compositor *compositor, const struct stage *stage);
/* Only with `effects`. Of `stack`, only the overlays count. */
struct look compositor_look(const struct compositor *compositor, const struct stage *bottom,
                            const struct stack *stack);
/* Of a still. */
enum scanstage_format compositor_format(const struct compositor *compositor, bool is_bare);
bool compositor_lets_plane_scale(const struct compositor *compositor);

/* Draws it as the output's next frame, ready to commit. */
enum composed compositor_draw(struct compositor *compositor, struct composition composition,
                              struct output_state *frame, struct error *error);
/* Starts a frame that is to be written. It has the whole screen if the output refuses `scanout`. */
bool compositor_begin(struct compositor *compositor, struct scanout scanout,
                      struct output_state *frame, struct error *error);
/* Gives the stage's pictures their textures, ahead of its first frame. */
void compositor_upload(struct compositor *compositor, const struct stack *stack);

/* The steps of compositor_draw, for capture.c. The rest are about the last that was set. */
void compositor_set(struct compositor *compositor, struct composition composition);
/* The smallest that would show it, if a plane could do whatever the output's is asked to. */
struct scanout compositor_scanout(const struct compositor *compositor, bool plane_scales);
/* Whether the output's latest frame shows it. */
bool compositor_is_current(const struct compositor *compositor);
/* Draws it into a buffer that has the size of `scanout`. */
bool compositor_render(struct compositor *compositor, struct output_buffer *buffer,
                       struct scanout scanout, struct region *drawn, struct error *error);

/* Draws what a plane shows by direct scanout. Any stage that was set must then be set again. */
bool compositor_render_direct(struct compositor *compositor, const struct output_state *state,
                              struct output_buffer *buffer, struct error *error);

#endif
