#include "frame/overlay.h"

#include <stdio.h>

#include "base/clock.h"
#include "draw/pixel_font.h"

#define LABEL_COLUMNS 6
#define COLUMNS 13
#define LINES 4
#define MARGIN 2
#define PADDING 3
#define KEPT_FRAMES 256

#define FIRST_CHARACTER ' '
#define CHARACTERS ('z' - FIRST_CHARACTER + 1)
#define SHEET_COLUMNS 16

static const struct color backing = { 0, 0, 0, 200 }, label_color = { 120, 230, 255, 255 };

struct overlay {
	struct image *sheet; /* NULL if there was no memory for it */
	struct draw_list list;
	struct affine placement;
	int64_t frame_times[KEPT_FRAMES];
	uint64_t frames;
};

struct overlay *overlay_create(void)
{
	char text[2 * CHARACTERS] = "", *end = text;
	for (int i = 0; i < CHARACTERS; i++) {
		if (i > 0 && i % SHEET_COLUMNS == 0)
			*end++ = '\n';
		*end++ = (char)(FIRST_CHARACTER + i);
	}
	struct overlay *overlay = xcalloc(1, sizeof(*overlay));
	overlay->sheet = pixel_font_render(text);
	return overlay;
}

void overlay_destroy(struct overlay *overlay)
{
	if (!overlay)
		return;
	resource_unref((struct resource *)overlay->sheet);
	draw_list_finish(&overlay->list);
	free(overlay);
}

void overlay_count_frame(struct overlay *overlay, int64_t time)
{
	overlay->frame_times[overlay->frames++ % KEPT_FRAMES] = time;
}

static int64_t time_since_frame(const struct overlay *overlay, uint64_t frames_back)
{
	return overlay->frame_times[(overlay->frames - 1) % KEPT_FRAMES] -
	       overlay->frame_times[(overlay->frames - 1 - frames_back) % KEPT_FRAMES];
}

/* Over the second before the latest frame; 0 if that one came alone. */
static unsigned frame_rate(const struct overlay *overlay)
{
	uint64_t count = 0;
	while (count + 1 < MIN(overlay->frames, KEPT_FRAMES) &&
	       time_since_frame(overlay, count + 1) <= NS_PER_SECOND)
		count++;
	int64_t span = MAX(time_since_frame(overlay, count), 1);
	return (unsigned)(((int64_t)count * NS_PER_SECOND + span / 2) / span);
}

static void add_quad(struct overlay *overlay, struct rect shape, struct paint paint)
{
	struct draw_quad quad = { .placement = overlay->placement, .shape = shape, .paint = paint };
	draw_list_add(&overlay->list, &quad, 0, 0);
}

static struct rect cell_at(int column, int line, int offset)
{
	return (struct rect){ offset + column * PIXEL_FONT_ADVANCE,
		              offset + line * PIXEL_FONT_LINE_HEIGHT, PIXEL_FONT_ADVANCE,
		              PIXEL_FONT_LINE_HEIGHT };
}

/* Spaces are quads too, so that the list never has to grow. */
static void add_line(struct overlay *overlay, int line, const char *label, unsigned value)
{
	char text[32];
	snprintf(text, sizeof(text), "%-*s%*u", LABEL_COLUMNS, label, COLUMNS - LABEL_COLUMNS,
	         MIN(value, 9999999));
	for (int column = 0; overlay->sheet && column < COLUMNS; column++) {
		int index = text[column] - FIRST_CHARACTER;
		struct paint paint = {
			.fill = FILL_IMAGE,
			.color = column < LABEL_COLUMNS ? label_color : COLOR_WHITE,
			.image = overlay->sheet,
			.source = cell_at(index % SHEET_COLUMNS, index / SHEET_COLUMNS, 0),
		};
		add_quad(overlay, cell_at(column, line, MARGIN + PADDING), paint);
	}
}

const struct draw_list *overlay_emit(struct overlay *overlay, const struct draw_list *frame,
                                     unsigned draw_calls, struct rect visible, int scale)
{
	/* The last cell's own spacing counts towards the padding. */
	static const struct rect panel = { MARGIN, MARGIN,
		                           COLUMNS * PIXEL_FONT_ADVANCE + 2 * PADDING - 1,
		                           LINES * PIXEL_FONT_LINE_HEIGHT + PADDING };
	struct draw_list *list = &overlay->list;
	draw_list_reset(list, 0, 0, COLOR_BLACK);
	overlay->placement = (struct affine){ .x.x = scale,
		                              .y.y = scale,
		                              .origin = { ceil(visible.x), ceil(visible.y), 1 } };
	size_t start = draw_list_begin_view(list);
	add_quad(overlay, panel, (struct paint){ .color = backing });
	add_line(overlay, 0, "fps", frame_rate(overlay));
	add_line(overlay, 1, "calls", draw_calls);
	add_line(overlay, 2, "drawn", frame->drawn);
	add_line(overlay, 3, "culled", frame->culled);
	draw_list_end_view(list, start, &FLAT_VOLUME(visible));
	return list;
}
