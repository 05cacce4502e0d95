#include <string.h>

#include "pixel/word.h"
#include "transition/fade.h"
#include "transition/span.h"

#define LONGEST_SIDE (1 << 28)
/* Between two formats, this many pixels at a time pass through the stack. */
#define CHUNK 512

/* Each channel of a pixel halved, rounding down: the mask drops what crosses between them. */
static uint32_t halve(uint32_t pixel, enum scanstage_format format)
{
	if (format == SCANSTAGE_FORMAT_RGB565)
		return pixel >> 1 & 0x7bef;
	return pixel >> 1 & (format == SCANSTAGE_FORMAT_RGB332 ? 0x6d : 0x7f7f7f7f);
}

static inline void clear_run(uint8_t *row, int begin, int end, size_t size)
{
	if (begin < end)
		memset(row + (size_t)begin * size, 0, (size_t)(end - begin) * size);
}

static inline void copy_run(uint8_t *to, const uint8_t *from, int begin, int end, size_t size)
{
	size_t offset = (size_t)begin * size;
	if (to != from && begin < end)
		memcpy(to + offset, from + offset, (size_t)(end - begin) * size);
}

/* Writes a row from left to right, each pixel once. */
SPECIALISED void paint_span(uint8_t *to, const uint8_t *from, enum scanstage_format format,
                            int width, struct span span)
{
	size_t size = pixel_size(format);
	clear_run(to, 0, span.begin, size);
	if (span.edge >= span.begin && span.edge < span.end) {
		size_t edge = (size_t)span.edge;
		copy_run(to, from, span.begin, span.edge, size);
		pixel_store(to, edge, format, halve(pixel_load(from, edge, format), format));
		span.begin = span.edge + 1;
	}
	copy_run(to, from, span.begin, span.end, size);
	clear_run(to, span.end, width, size);
}

/* Paints row `y` with `fade` or, if that is NULL, with `span`, and converts it on the way. */
static void paint_converted(const struct scanstage_buffer *to, const struct scanstage_buffer *from,
                            int y, const struct fade *fade, struct span span)
{
	_Alignas(32) uint8_t chunk[CHUNK * sizeof(uint32_t)];
	size_t from_size = pixel_size(from->format);
	for (int x = 0; x < to->width; x += CHUNK) {
		int count = MIN(CHUNK, to->width - x);
		const uint8_t *source = pixel_row(from, y) + (size_t)x * from_size;
		if (fade)
			fade->row(fade, chunk, source, (size_t)count * from_size);
		else
			paint_span(chunk, source, from->format, count,
			           span_clip(span.begin - x, span.end - x, span.edge - x, count));
		pixel_convert_row(pixel_row(to, y) + (size_t)x * pixel_size(to->format), to->format,
		                  chunk, from->format, (size_t)count);
	}
}

SPECIALISED void write_span(const struct scanstage_buffer *to, const struct scanstage_buffer *from,
                            int y, struct span span)
{
	if (to->format == from->format)
		paint_span(pixel_row(to, y), pixel_row(from, y), to->format, to->width, span);
	else
		paint_converted(to, from, y, NULL, span);
}

static void write_iris(const struct scanstage_transition *transition,
                       const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	struct iris iris;
	iris_init(&iris, transition, to->width, to->height);
	for (int y = 0; y < to->height; y++)
		write_span(to, from, y, iris_span(&iris, y));
}

static void write_wipe(const struct scanstage_transition *transition,
                       const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	struct wipe wipe;
	wipe_init(&wipe, transition, to->width, to->height);
	for (int y = 0; y < to->height; y++)
		write_span(to, from, y, wipe_span(&wipe, y));
}

static void write_fade(unsigned factor, const struct scanstage_buffer *to,
                       const struct scanstage_buffer *from)
{
	struct span span = { 0, factor ? to->width : 0, SPAN_NO_EDGE };
	if (factor == 0 || factor == TRANSITION_WHOLE) {
		for (int y = 0; y < to->height; y++)
			write_span(to, from, y, span);
		return;
	}

	struct fade fade;
	fade_init(&fade, from->format, factor);
	size_t row_size = (size_t)from->width * pixel_size(from->format);
	if (to->format != from->format) {
		for (int y = 0; y < to->height; y++)
			paint_converted(to, from, y, &fade, span);
	} else if (to->stride == row_size && from->stride == row_size) {
		fade.row(&fade, to->pixels, from->pixels, row_size * (size_t)to->height);
	} else {
		for (int y = 0; y < to->height; y++)
			fade.row(&fade, pixel_row(to, y), pixel_row(from, y), row_size);
	}
}

static bool is_well_formed(const struct scanstage_buffer *buffer)
{
	return buffer && buffer->pixels && (unsigned)buffer->format <= SCANSTAGE_FORMAT_GREY8 &&
	       (unsigned)buffer->width <= LONGEST_SIDE &&
	       (unsigned)buffer->height <= LONGEST_SIDE &&
	       buffer->stride >= (size_t)buffer->width * pixel_size(buffer->format);
}

static bool are_a_pair(const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	if (to->pixels == from->pixels &&
	    (to->format != from->format || to->stride != from->stride))
		return false;
	return to->width == from->width && to->height == from->height;
}

bool scanstage_transition_write(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *to,
                                const struct scanstage_buffer *from)
{
	if (!is_well_formed(to) || !is_well_formed(from) || !are_a_pair(to, from))
		return false;

	/* Every type ends as a fade does: all hidden or all shown. */
	bool active = scanstage_transition_is_active(transition);
	if (active && transition->type == SCANSTAGE_TRANSITION_IRIS)
		write_iris(transition, to, from);
	else if (active && transition->type == SCANSTAGE_TRANSITION_WIPE)
		write_wipe(transition, to, from);
	else
		write_fade(transition_factor(transition), to, from);
	return true;
}

void scanstage_transition_apply(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *buffer)
{
	if (scanstage_transition_is_active(transition))
		scanstage_transition_write(transition, buffer, buffer);
}
