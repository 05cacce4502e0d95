#include "asset/picture/gif_frames.h"

#include <string.h>

#include "asset/picture/animation.h"

#define LONG_GIF_PIXELS 2000000
#define NS_PER_TICK (10 * NS_PER_MS)

static struct box canvas_of(const struct gif *gif)
{
	return (struct box){ 0, 0, gif->width, gif->height };
}

static void add_frame(struct gif *gif, const struct gif_stream *stream, off_t offset)
{
	const GifImageDesc *frame = &stream->file->Image;
	/* As in browsers, the canvas grows to hold the first frame. */
	if (gif->frames.count == 0) {
		gif->width = MAX(stream->file->SWidth, frame->Left + frame->Width);
		gif->height = MAX(stream->file->SHeight, frame->Top + frame->Height);
	}
	struct box area = { frame->Left, frame->Top, frame->Width, frame->Height };
	*array_push(&gif->frames) = (struct gif_frame){
		.offset = offset,
		.duration = animation_delay(stream->control.DelayTime * NS_PER_TICK),
		.area = box_intersect(area, canvas_of(gif)),
		.disposal = stream->control.DisposalMode,
		.is_opaque = stream->control.TransparentColor == NO_TRANSPARENT_COLOR,
	};
}

static bool scan_frames(struct gif *gif, struct gif_stream *stream, bool is_glance)
{
	const GifImageDesc *frame = &stream->file->Image;
	for (uint64_t total = 0; !is_glance || !gif_is_long(gif);) {
		off_t offset = gif_stream_tell(stream);
		if (!gif_stream_next_frame(stream))
			return false;
		if (stream->ended)
			break;
		add_frame(gif, stream, offset);
		uint64_t area = (uint64_t)gif->width * (uint64_t)gif->height;
		total += MAX(area, (uint64_t)frame->Width * (uint64_t)frame->Height);
		if (area > (uint64_t)MAX_ANIMATION_AREA)
			return error_set(stream->bytes.error,
			                 "%dx%d is too large: a GIF has up to 4096x4096 in area",
			                 gif->width, gif->height);
		if (gif->frames.count > MAX_ANIMATION_FRAMES || total > MAX_ANIMATION_TOTAL)
			return error_set(
				stream->bytes.error,
				"the GIF is too long: it may have up to %d frames, with %d "
				"million pixels in all",
				MAX_ANIMATION_FRAMES, MAX_ANIMATION_TOTAL / 1000000);
		if (!gif_stream_skip_frame(stream))
			return false;
	}
	return true;
}

bool gif_scan(struct gif *gif, const struct asset_input *input, bool is_glance, struct error *error)
{
	*gif = (struct gif){ 0 };
	struct gif_stream stream;
	bool ok = gif_stream_init(&stream, input, error) && scan_frames(gif, &stream, is_glance);
	gif->plays = stream.plays;
	gif_stream_finish(&stream);
	if (ok && (gif->width == 0 || gif->height == 0))
		return error_set(error, "a truncated or empty GIF picture: it has no pixels");
	return ok;
}

bool gif_is_long(const struct gif *gif)
{
	return gif->frames.count > 1 &&
	       (double)gif->width * gif->height * (double)gif->frames.count > LONG_GIF_PIXELS;
}

static struct color *pixel_at(const struct gif *gif, struct color *canvas, int x, int y)
{
	return canvas + (size_t)y * (size_t)gif->width + x;
}

static void paint_row(struct color *to, const uint8_t *indices, int count,
                      const struct color *colors)
{
	/* With no branch, since dithered holes are too random to predict. */
	struct color unseen;
	for (int i = 0; i < count; i++) {
		struct color color = colors[indices[i]], *places[] = { &unseen, &to[i] };
		*places[color.a & 1] = color;
	}
}

static bool read_colors(const struct gif_stream *stream, struct color colors[UINT8_MAX + 1])
{
	const GifFileType *file = stream->file;
	const ColorMapObject *map = file->Image.ColorMap ? file->Image.ColorMap : file->SColorMap;
	if (!map)
		return error_set(stream->bytes.error,
		                 "a damaged GIF picture: a frame has no colours");
	for (int i = 0; i <= UINT8_MAX; i++) {
		GifColorType color = i < map->ColorCount ? map->Colors[i] : (GifColorType){ 0 };
		colors[i] = (struct color){ color.Red, color.Green, color.Blue,
			                    i == stream->control.TransparentColor ? 0 : 255 };
	}
	return true;
}

static bool paint_rows(const struct gif *gif, struct gif_stream *stream, struct color *canvas,
                       uint8_t *indices)
{
	/* The first pass is for a plain frame, and the others for an interlaced one. */
	static const struct {
		int start, step;
	} passes[] = { { 0, 1 }, { 0, 8 }, { 4, 8 }, { 2, 4 }, { 1, 2 } };

	struct color colors[UINT8_MAX + 1];
	if (!read_colors(stream, colors))
		return false;
	const GifImageDesc *frame = &stream->file->Image;
	int width = MIN(frame->Width, gif->width - frame->Left);
	size_t first = frame->Interlace ? 1 : 0, end = frame->Interlace ? LENGTH(passes) : 1;
	for (size_t pass = first; pass < end; pass++) {
		for (int y = passes[pass].start; y < frame->Height; y += passes[pass].step) {
			if (!gif_stream_read_row(stream, indices))
				return false;
			if (width > 0 && frame->Top + y < gif->height)
				paint_row(pixel_at(gif, canvas, frame->Left, frame->Top + y),
				          indices, width, colors);
		}
	}
	return true;
}

bool gif_paint(const struct gif *gif, int index, struct gif_stream *stream, struct color *canvas)
{
	gif_stream_seek(stream, gif->frames.items[index].offset);
	if (!gif_stream_next_frame(stream))
		return false;
	if (stream->ended)
		return error_set(stream->bytes.error, "the file changed while it was being read");
	const GifImageDesc *frame = &stream->file->Image;
	if (frame->Width == 0 || frame->Height == 0)
		return true;
	uint8_t *indices = xcalloc((size_t)frame->Width, 1);
	bool ok = paint_rows(gif, stream, canvas, indices);
	free(indices);
	return ok;
}

/* As in browsers, the background is clear whatever colour the file names for it. */
void gif_dispose(const struct gif *gif, int index, struct color *canvas)
{
	struct box area = gif->frames.items[index].area;
	if (gif->frames.items[index].disposal != DISPOSE_BACKGROUND || area.width <= 0)
		return;
	for (int y = area.y; y < area.y + area.height; y++)
		memset(pixel_at(gif, canvas, area.x, y), 0, (size_t)area.width * sizeof(*canvas));
}

int gif_find_start(const struct gif *gif, int index)
{
	for (int i = index; i >= 0; i--) {
		const struct gif_frame *frame = &gif->frames.items[i];
		if (!box_equal(frame->area, canvas_of(gif)))
			continue;
		if (i < index && frame->disposal == DISPOSE_BACKGROUND)
			return i + 1;
		if (frame->is_opaque && frame->disposal != DISPOSE_PREVIOUS)
			return i;
	}
	return 0;
}
