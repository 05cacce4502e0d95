/* Paints each frame on a canvas and hands that over. A long GIF's later frames go to a player. */
#include <string.h>

#include "asset/picture/gif_player.h"
#include "asset/picture/picture.h"

/* Pixels are opaque or all zero, so being premultiplied in place leaves them as they are. */
static bool hand_over(struct picture *picture, const struct gif *gif, struct color *canvas,
                      struct error *error)
{
	struct picture_row row = { (uint8_t *)canvas, .step = 1, .count = gif->width };
	for (; row.y < gif->height; row.y++, row.pixels += (size_t)row.count * sizeof(*canvas))
		if (!picture_add_row(picture, &row, error))
			return false;
	return true;
}

static bool read_frames(struct picture *picture, const struct gif *gif, int count,
                        const struct asset_input *input, struct error *error)
{
	size_t size = gif_canvas_bytes(gif);
	struct color *canvas = calloc(size, 1), *before = calloc(size, 1);
	struct gif_stream stream;
	bool ok =
		gif_stream_init(&stream, input, error) &&
		((canvas && before) || error_set(error, "not enough memory to read a GIF picture"));
	for (int i = 0; ok && i < count; i++) {
		const struct gif_frame *frame = &gif->frames.items[i];
		if (frame->disposal == DISPOSE_PREVIOUS)
			memcpy(before, canvas, size);
		ok = gif_paint(gif, i, &stream, canvas) && hand_over(picture, gif, canvas, error) &&
		     picture_end_frame(picture, frame->duration, error);
		if (frame->disposal == DISPOSE_PREVIOUS)
			SWAP(canvas, before);
		gif_dispose(gif, i, canvas);
	}
	gif_stream_finish(&stream);
	free(canvas);
	free(before);
	return ok;
}

/* Straight into the image where that has every pixel, since a canvas is slow to fault in. */
static bool read_first_frame(struct picture *picture, const struct gif *gif,
                             const struct asset_input *input, struct error *error)
{
	struct image *image = picture_image(picture);
	if (!image || image->stored_width != gif->width || image->stored_height != gif->height)
		return read_frames(picture, gif, 1, input, error);
	struct gif_stream stream;
	bool ok = gif_stream_init(&stream, input, error) &&
	          gif_paint(gif, 0, &stream, (struct color *)image->pixels);
	gif_stream_finish(&stream);
	return ok;
}

static bool read_gif(struct picture *picture, struct gif *gif, const struct asset_input *input,
                     struct error *error)
{
	struct picture_header header = {
		.width = (uint32_t)gif->width,
		.height = (uint32_t)gif->height,
		.in_order = true,
		.memory = 2 * gif_canvas_bytes(gif),
		.frames = (int)gif->frames.count,
		.plays = gif->plays,
		.is_streamed = gif_is_long(gif),
	};
	if (!picture_begin(picture, &header, error))
		return false;
	if (!header.is_streamed)
		return read_frames(picture, gif, header.frames, input, error);
	return read_first_frame(picture, gif, input, error) &&
	       gif_player_attach(picture_image(picture), gif, input, error);
}

bool picture_read_gif(struct picture *picture, const struct asset_input *input, struct error *error)
{
	struct gif gif;
	bool ok = gif_scan(&gif, input, picture_wants_only_header(picture), error) &&
	          read_gif(picture, &gif, input, error);
	array_finish(&gif.frames);
	return ok;
}
