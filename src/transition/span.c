/* The types that show one layer through a single span of each row: iris and wipe. */
#include "transition/span.h"

#include "pixel/palette.h"
#include "transition/blend.h"
#include "transition/types.h"

SPECIALISED uint32_t halfway(const struct blitter *blitter, enum scanstage_format format,
                             uint32_t a, uint32_t b)
{
	if (format != SCANSTAGE_FORMAT_INDEXED8)
		return blend_pixel(a, b, TRANSITION_WHOLE / 2, format);
	const struct scanstage_palette *palette = blitter->picture->palette;
	uint32_t other = blitter->covered ? blitter->transition->color : palette->colors[b];
	return palette_nearest(palette, blend_pixel(palette->colors[a], other, TRANSITION_WHOLE / 2,
	                                            SCANSTAGE_FORMAT_XRGB8888));
}

static void paint_span(struct blitter *blitter, const struct run *run, struct span span)
{
	bool hides = blitter->transition->direction == SCANSTAGE_OUT;
	enum layer inside = hides ? LAYER_OLD : LAYER_NEW, outside = hides ? LAYER_NEW : LAYER_OLD;
	blitter_copy(blitter, run, run->begin, span.begin, outside);
	if (span.edge >= MAX(span.begin, run->begin) && span.edge < MIN(span.end, run->end)) {
		enum scanstage_format format = blitter->format;
		blitter_copy(blitter, run, span.begin, span.edge, inside);
		uint32_t a =
			pixel_load(blitter_read(blitter, inside, span.edge, run->y, 1), 0, format);
		uint32_t b =
			pixel_load(blitter_read(blitter, outside, span.edge, run->y, 1), 0, format);
		pixel_store(run->to, (size_t)(span.edge - run->begin), format,
		            halfway(blitter, format, a, b));
		span.begin = span.edge + 1;
	}
	blitter_copy(blitter, run, span.begin, span.end, inside);
	blitter_copy(blitter, run, span.end, run->end, outside);
}

void paint_iris(struct blitter *blitter)
{
	if (cover_directly(blitter))
		return;
	struct iris iris;
	iris_init(&iris, blitter->transition, blitter->width, blitter->height);
	run_for_each(run, blitter)
		paint_span(blitter, &run, iris_span(&iris, run.y));
}

void paint_wipe(struct blitter *blitter)
{
	if (cover_directly(blitter))
		return;
	struct wipe wipe;
	wipe_init(&wipe, blitter->transition, blitter->width, blitter->height);
	run_for_each(run, blitter)
		paint_span(blitter, &run, wipe_span(&wipe, run.y));
}
