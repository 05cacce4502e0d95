#ifndef FRAME_PAINTER_H
#define FRAME_PAINTER_H

#include "frame/overlay.h"
#include "frame/screen.h"
#include "output/output.h"
#include "render/renderer.h"

/* An output with its renderer: turns stages into pixels. A NULL stage is black. */
struct painter {
	struct output *output;
	struct renderer *renderer;
	size_t texture_budget;
	struct draw_list list;
	enum scanstage_format format; /* what the viewer sees; the output's may be wider */
	int quarter_turns;
	double aspect;
	struct overlay *overlay; /* owned; NULL while it is off */
	bool is_starved;         /* of texture memory, as the log has been told */
	unsigned present_calls;  /* how many draw calls the last pass took last time */
};

/* It can draw once it has taken an output. */
void painter_init(struct painter *painter, const struct screen_settings *settings);
/* Takes over `output` even if it fails, in which case it keeps the one that it had. */
bool painter_take_output(struct painter *painter, struct output *output, struct error *error);
void painter_finish(struct painter *painter);

/* What screen_area gives. */
struct box painter_area(const struct painter *painter);
/* The width of one of the output's pixels over its height. */
double painter_pixel_aspect(const struct painter *painter);
struct affine painter_placement(const struct painter *painter, const struct stage *stage);

/* Draws the stage as the output's next frame, ready to commit. */
void painter_draw(struct painter *painter, struct stage *stage);
/* Draws the same picture into memory. */
void painter_capture(struct painter *painter, struct stage *stage,
                     const struct scanstage_buffer *to);

/* The last committed frame, in the painter's format. Slow. The caller frees its pixels. */
bool painter_read(struct painter *painter, struct scanstage_buffer *picture, struct error *error);

#endif
