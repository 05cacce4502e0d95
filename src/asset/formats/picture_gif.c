/*
 * A GIF is read twice. The first pass decompresses nothing: it counts the frames, which settles the
 * limits and the size to store. The second paints each frame on a canvas and hands that over.
 */
#include <string.h>

#include "asset/formats/gif_stream.h"
#include "asset/formats/picture.h"

#define MAX_CANVAS_PIXELS (4096 * 4096)
#define MAX_FRAMES 10000
#define MAX_TOTAL_PIXELS 1000000000
#define NS_PER_TICK (10 * NS_PER_MS)
/* Files made with a delay of 0 or 1 count on browsers to slow them to this. */
#define DEFAULT_TICKS 10

struct canvas {
	int width, height;
	struct color *pixels;
	struct color *before; /* the pixels under a frame that is to be undone */
	uint8_t *indices;     /* one row of a frame, which may reach past the canvas */
};

static bool count_frames(struct gif_stream *stream, struct picture_header *header)
{
	const GifImageDesc *frame = &stream->file->Image;
	uint64_t total = 0;
	while (gif_stream_next_frame(stream)) {
		if (stream->ended)
			return true;
		/* As in browsers, the canvas grows to hold the first frame. */
		if (header->frames++ == 0) {
			header->width =
				(uint32_t)MAX(stream->file->SWidth, frame->Left + frame->Width);
			header->height =
				(uint32_t)MAX(stream->file->SHeight, frame->Top + frame->Height);
		}
		uint64_t area = (uint64_t)header->width * header->height;
		total += MAX(area, (uint64_t)frame->Width * (uint64_t)frame->Height);
		if (area > (uint64_t)MAX_CANVAS_PIXELS)
			return error_set(stream->bytes.error,
			                 "%ux%u is too large: a GIF has up to 4096x4096 in area",
			                 header->width, header->height);
		if (header->frames > MAX_FRAMES || total > MAX_TOTAL_PIXELS)
			return error_set(
				stream->bytes.error,
				"the GIF is too long: it may have up to %d frames, with %d "
				"million pixels in all",
				MAX_FRAMES, MAX_TOTAL_PIXELS / 1000000);
		if (!gif_stream_skip_frame(stream))
			return false;
	}
	return false;
}

static bool read_header(struct picture_header *header, const struct asset_input *input,
                        struct error *error)
{
	struct gif_stream stream;
	bool ok = gif_stream_init(&stream, input, error) && count_frames(&stream, header);
	header->plays = stream.plays;
	gif_stream_finish(&stream);
	if (ok && (header->width == 0 || header->height == 0))
		return error_set(error, "a truncated or empty GIF picture: it has no pixels");
	return ok;
}

static struct color *canvas_row(const struct canvas *canvas, int y)
{
	return canvas->pixels + (size_t)y * (size_t)canvas->width;
}

static void paint_row(struct canvas *canvas, const struct gif_stream *stream,
                      const ColorMapObject *map, int y)
{
	const GifImageDesc *frame = &stream->file->Image;
	struct color *row = canvas_row(canvas, y);
	for (int i = 0; i < MIN(frame->Width, canvas->width - frame->Left); i++) {
		int index = canvas->indices[i];
		if (index == stream->control.TransparentColor)
			continue;
		GifColorType color =
			index < map->ColorCount ? map->Colors[index] : (GifColorType){ 0 };
		row[frame->Left + i] = (struct color){ color.Red, color.Green, color.Blue, 255 };
	}
}

static bool paint_frame(struct canvas *canvas, struct gif_stream *stream)
{
	/* The first pass is for a plain frame, and the others for an interlaced one. */
	static const struct {
		int start, step;
	} passes[] = { { 0, 1 }, { 0, 8 }, { 4, 8 }, { 2, 4 }, { 1, 2 } };

	const GifImageDesc *frame = &stream->file->Image;
	if (frame->Width == 0 || frame->Height == 0)
		return gif_stream_skip_frame(stream);
	const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : stream->file->SColorMap;
	if (!map)
		return error_set(stream->bytes.error,
		                 "a damaged GIF picture: a frame has no colours");

	size_t first = frame->Interlace ? 1 : 0, end = frame->Interlace ? LENGTH(passes) : 1;
	for (size_t pass = first; pass < end; pass++) {
		for (int y = passes[pass].start; y < frame->Height; y += passes[pass].step) {
			if (!gif_stream_read_row(stream, canvas->indices))
				return false;
			if (frame->Top + y < canvas->height)
				paint_row(canvas, stream, map, frame->Top + y);
		}
	}
	return true;
}

/* As in browsers, the background is clear whatever colour the file names for it. */
static void clear_frame(struct canvas *canvas, const GifImageDesc *frame)
{
	int width = MIN(frame->Width, canvas->width - frame->Left);
	for (int y = frame->Top; width > 0 && y < MIN(frame->Top + frame->Height, canvas->height);
	     y++)
		memset(canvas_row(canvas, y) + frame->Left, 0,
		       (size_t)width * sizeof(struct color));
}

/* Pixels are opaque or all zero, so being premultiplied in place leaves them as they are. */
static bool hand_over(struct picture *picture, const struct canvas *canvas, int ticks,
                      struct error *error)
{
	struct picture_row row = { .step = 1, .count = canvas->width };
	for (; row.y < canvas->height; row.y++) {
		row.pixels = (uint8_t *)canvas_row(canvas, row.y);
		if (!picture_add_row(picture, &row, error))
			return false;
	}
	return picture_end_frame(picture, (ticks > 1 ? ticks : DEFAULT_TICKS) * NS_PER_TICK, error);
}

static bool read_frame(struct picture *picture, struct canvas *canvas, struct gif_stream *stream)
{
	if (!gif_stream_next_frame(stream))
		return false;
	if (stream->ended)
		return error_set(stream->bytes.error, "the file changed while it was being read");

	size_t size = (size_t)canvas->width * (size_t)canvas->height * sizeof(struct color);
	int disposal = stream->control.DisposalMode;
	if (disposal == DISPOSE_PREVIOUS)
		memcpy(canvas->before, canvas->pixels, size);
	if (!paint_frame(canvas, stream) ||
	    !hand_over(picture, canvas, stream->control.DelayTime, stream->bytes.error))
		return false;
	if (disposal == DISPOSE_PREVIOUS)
		memcpy(canvas->pixels, canvas->before, size);
	else if (disposal == DISPOSE_BACKGROUND)
		clear_frame(canvas, &stream->file->Image);
	return true;
}

bool picture_read_gif(struct picture *picture, const struct asset_input *input, struct error *error)
{
	struct picture_header header = { .in_order = true };
	if (!read_header(&header, input, error))
		return false;
	size_t area = (size_t)header.width * header.height;
	header.memory = 2 * area * sizeof(struct color);
	if (!picture_begin(picture, &header, error))
		return false;

	struct canvas canvas = {
		.width = (int)header.width,
		.height = (int)header.height,
		.pixels = calloc(area, sizeof(struct color)),
		.before = calloc(area, sizeof(struct color)),
		.indices = xcalloc(UINT16_MAX, 1),
	};
	struct gif_stream stream;
	bool ok = gif_stream_init(&stream, input, error) &&
	          ((canvas.pixels && canvas.before) ||
	           error_set(error, "not enough memory to read a GIF picture"));
	for (int i = 0; ok && i < header.frames; i++)
		ok = read_frame(picture, &canvas, &stream);
	gif_stream_finish(&stream);
	free(canvas.pixels);
	free(canvas.before);
	free(canvas.indices);
	return ok;
}
