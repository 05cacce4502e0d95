#include "frame/capture.h"

#include <string.h>

#include "pixel/format.h"
#include "pixel/palette.h"
#include "pixel/word.h"

/* Making a buffer this small anew would cost a good part of a frame, to save little memory. */
#define KEPT_PIXELS (512 * 288)

/* A widened frame has few colours, so remembering the last ones spares nearly every search. */
SPECIALISED void recover_indices(enum scanstage_format format, const struct scanstage_buffer *to,
                                 const struct scanstage_buffer *from)
{
	struct scanstage_palette shown = *to->palette;
	for (int i = 0; i < shown.count; i++)
		shown.colors[i] = pixel_to_color(pixel_from_color(shown.colors[i], format), format);

	uint32_t known[1 << 12] = { 0 }; /* a pixel above its index */
	known[0] = palette_nearest(&shown, 0);
	for (int y = 0; y < from->height; y++) {
		uint8_t *row = pixel_row(to, y);
		for (size_t x = 0; x < (size_t)from->width; x++) {
			uint32_t pixel = pixel_load(pixel_row(from, y), x, format) & 0xffffff;
			uint32_t *slot = &known[pixel * 0x9e3779b1 >> 20];
			if (*slot >> 8 != pixel)
				*slot = pixel << 8 |
				        palette_nearest(&shown, pixel_to_color(pixel, format));
			row[x] = (uint8_t)*slot;
		}
	}
}

static bool read_buffer(struct compositor *compositor, struct output_buffer *buffer,
                        struct still *still, struct error *error)
{
	if (buffer->format == still->buffer.format)
		return renderer_read(compositor->renderer, buffer, &still->buffer, error);
	struct still *wide = still_create(still_scanout(still), buffer->format);
	bool is_read = renderer_read(compositor->renderer, buffer, &wide->buffer, error);
	if (still->buffer.palette) {
		WITH_FORMAT(recover_indices, buffer->format, &still->buffer, &wide->buffer);
	} else {
		pixel_convert(&still->buffer, &wide->buffer);
	}
	still_destroy(wide);
	return is_read;
}

static struct output_buffer *reserve_offscreen(struct compositor *compositor,
                                               struct scanout scanout, bool is_bare,
                                               struct error *error)
{
	struct output_buffer *buffer = compositor->offscreen;
	enum scanstage_format format =
		is_bare ? SCANSTAGE_FORMAT_XRGB8888 : compositor->output->format;
	if (!buffer || buffer->format != format || buffer->width != scanout.width ||
	    buffer->height != scanout.height) {
		output_buffer_destroy(buffer);
		buffer = compositor->offscreen = output_buffer_create(
			compositor->output->gbm, scanout.width, scanout.height, format, error);
	}
	return buffer;
}

static struct output_buffer *draw_offscreen(struct compositor *compositor, struct scanout scanout,
                                            struct error *error)
{
	struct output_buffer *buffer =
		reserve_offscreen(compositor, scanout, compositor->composition.is_bare, error);
	struct region drawn;
	return buffer && compositor_render(compositor, buffer, scanout, &drawn, error) ? buffer
	                                                                               : NULL;
}

void capture_composition(struct compositor *compositor, struct composition composition,
                         struct still **still)
{
	compositor_set(compositor, composition);
	struct scanout scanout = compositor_scanout(compositor, true);
	struct still *to =
		still_reserve(still, scanout, compositor_format(compositor, composition.is_bare));
	if (to->buffer.palette)
		to->palette = *renderer_palette(compositor->renderer);
	still_await(to, &compositor->list);

	struct error ignored;
	const struct output_state *latest = output_latest(compositor->output);
	struct output_buffer *buffer =
		compositor_is_current(compositor) && !latest->buffer->picture &&
				scanout_equal(scanout, output_state_scanout(latest))
			? latest->buffer
			: draw_offscreen(compositor, scanout, &ignored);
	if (!buffer) {
		renderer_shed(compositor->renderer);
		buffer = draw_offscreen(compositor, scanout, &ignored);
	}
	if (!buffer || !read_buffer(compositor, buffer, to, &ignored))
		memset(to->buffer.pixels, 0, to->buffer.stride * (size_t)scanout.height);
}

static bool capture_direct(struct compositor *compositor, struct still **still, struct error *error)
{
	struct scanout whole = output_whole_screen(compositor->output);
	struct still *to = still_reserve(still, whole, compositor->settings.output.format);
	struct output_buffer *buffer = reserve_offscreen(compositor, whole, false, error);
	bool is_read =
		buffer &&
		compositor_render_direct(compositor, &compositor->output->shown, buffer, error) &&
		read_buffer(compositor, buffer, to, error);
	capture_finish(compositor);
	return is_read;
}

bool capture_screen(struct compositor *compositor, struct still **still, struct error *error)
{
	const struct output_state *shown = &compositor->output->shown;
	if (shown->buffer->picture)
		return capture_direct(compositor, still, error);
	still_reserve(still, output_state_scanout(shown), compositor->settings.output.format)
		->palette = shown->palette;
	return read_buffer(compositor, shown->buffer, *still, error);
}

void capture_finish(struct compositor *compositor)
{
	struct output_buffer *buffer = compositor->offscreen;
	if (buffer && buffer->width * buffer->height > KEPT_PIXELS) {
		output_buffer_destroy(buffer);
		compositor->offscreen = NULL;
	}
}
