/* The types that show one layer through a single span of each row: iris and wipe. */
#include "transition/span.h"

#include "pixel/palette.h"
#include "transition/blend.h"
#include "transition/types.h"

SPECIALISED uint32_t halfway(const struct painter *painter, enum scanstage_format format,
                             uint32_t a, uint32_t b)
{
	if (format != SCANSTAGE_FORMAT_INDEXED8)
		return blend_pixel(a, b, TRANSITION_WHOLE / 2, format);
	const struct scanstage_palette *palette = painter->picture->palette;
	uint32_t other = painter->covered ? painter->transition->color : palette->colors[b];
	return palette_nearest(palette, blend_pixel(palette->colors[a], other, TRANSITION_WHOLE / 2,
	                                            SCANSTAGE_FORMAT_XRGB8888));
}

static void paint_span(struct painter *painter, const struct run *run, struct span span)
{
	bool hides = painter->transition->direction == SCANSTAGE_OUT;
	enum layer inside = hides ? LAYER_OLD : LAYER_NEW, outside = hides ? LAYER_NEW : LAYER_OLD;
	painter_copy(painter, run, run->begin, span.begin, outside);
	if (span.edge >= MAX(span.begin, run->begin) && span.edge < MIN(span.end, run->end)) {
		enum scanstage_format format = painter->format;
		painter_copy(painter, run, span.begin, span.edge, inside);
		uint32_t a =
			pixel_load(painter_read(painter, inside, span.edge, run->y, 1), 0, format);
		uint32_t b =
			pixel_load(painter_read(painter, outside, span.edge, run->y, 1), 0, format);
		pixel_store(run->to, (size_t)(span.edge - run->begin), format,
		            halfway(painter, format, a, b));
		span.begin = span.edge + 1;
	}
	painter_copy(painter, run, span.begin, span.end, inside);
	painter_copy(painter, run, span.end, run->end, outside);
}

void paint_iris(struct painter *painter)
{
	if (cover_directly(painter))
		return;
	struct iris iris;
	iris_init(&iris, painter->transition, painter->width, painter->height);
	run_for_each(run, painter)
		paint_span(painter, &run, iris_span(&iris, run.y));
}

void paint_wipe(struct painter *painter)
{
	if (cover_directly(painter))
		return;
	struct wipe wipe;
	wipe_init(&wipe, painter->transition, painter->width, painter->height);
	run_for_each(run, painter)
		paint_span(painter, &run, wipe_span(&wipe, run.y));
}
