#include "client/frame_format.h"

#include <string.h>
#include <strings.h>

/* The daemon's own names come first. The others are FFmpeg's. */
static const struct frame_format formats[] = {
	{ "rgb565 rgb565le", "rgb565", .bytes = 2 },
	{ "xrgb8888 bgr0", "xrgb8888", .bytes = 4 },
	{ "argb8888 bgra", "argb8888", .bytes = 4 },
	{ "indexed8 gray", "indexed8", .bytes = 1 },
	{ "pal8", "indexed8", .bytes = 1, .has_palette = true },
	{ "yuv420 yuv420p", "yuv420", .bytes = 1, .across = 2, .down = 2 },
	{ "yuv422 yuv422p", "yuv422", .bytes = 1, .across = 2, .down = 1 },
	{ "yuv444 yuv444p", "yuv444", .bytes = 1, .across = 1, .down = 1 },
	{ "nv12", "nv12", .bytes = 1, .across = 2, .down = 2 },
	{ "yuva420 yuva420p", "yuva420", .bytes = 1, .across = 2, .down = 2,
	  .has_alpha_plane = true },
	{ "rgb24", "xrgb8888", .bytes = 3, .order = "rgb" },
	{ "bgr24", "xrgb8888", .bytes = 3, .order = "bgr" },
	{ "rgb0", "xrgb8888", .bytes = 4, .order = "rgb0" },
	{ "rgba", "argb8888", .bytes = 4, .order = "rgba" },
	{ "argb", "argb8888", .bytes = 4, .order = "argb" },
	{ "abgr", "argb8888", .bytes = 4, .order = "abgr" },
};

const struct frame_format *frame_format_at(size_t index)
{
	return index < LENGTH(formats) ? &formats[index] : NULL;
}

static bool is_called(const struct frame_format *format, const char *name)
{
	for (const char *at = format->names; *at; at += strspn(at, " ")) {
		size_t length = strcspn(at, " ");
		if (strncasecmp(at, name, length) == 0 && !name[length])
			return true;
		at += length;
	}
	return false;
}

const struct frame_format *frame_format_find(const char *name, int width, int height,
                                             struct error *error)
{
	if (MIN(width, height) < 1 || MAX(width, height) > MAX_FRAME_SIDE) {
		error_format(error, "a frame's sides must be from 1 to %d, not %dx%d",
		             MAX_FRAME_SIDE, width, height);
		return NULL;
	}
	for (size_t i = 0; i < LENGTH(formats); i++)
		if (is_called(&formats[i], name))
			return &formats[i];
	error_format(error, "no format \"%s\"; there are", name);
	for (size_t i = 0; i < LENGTH(formats); i++)
		error_format(error, "%s %s", error->message, formats[i].names);
	return NULL;
}

size_t frame_size(const struct frame_format *format, int width, int height)
{
	int size = width * height * (format->bytes + format->has_alpha_plane);
	if (format->across)
		size += 2 * howmany(width, format->across) * howmany(height, format->down);
	return (size_t)size + (format->has_palette ? FRAME_PALETTE_BYTES : 0);
}

size_t frame_shared_size(const struct frame_format *format, int width, int height)
{
	return format->order ? 4 * (size_t)width * (size_t)height
	                     : frame_size(format, width, height);
}

bool frame_check_stride(const struct frame_format *format, int width, size_t stride,
                        struct error *error)
{
	size_t row = (size_t)width * (size_t)format->bytes;
	if (stride == 0 || stride == row)
		return true;
	if (format->across || format->has_palette)
		return error_set(error, "this format has several planes, so its stride must be 0");
	return stride > row ||
	       error_set(error, "the stride is %zu, but a row has %zu bytes", stride, row);
}

static void reorder(const char *order, uint8_t *restrict to, const uint8_t *restrict from,
                    int width)
{
	size_t bytes = strlen(order), blue = strcspn(order, "b"), green = strcspn(order, "g"),
	       red = strcspn(order, "r"), alpha = strcspn(order, "a") % bytes;
	for (int x = 0; x < width; x++, to += 4, from += bytes) {
		to[0] = from[blue];
		to[1] = from[green];
		to[2] = from[red];
		to[3] = from[alpha]; /* any byte will do for an X */
	}
}

void frame_copy(const struct frame_format *format, uint8_t *to, const uint8_t *from, int width,
                int height, size_t stride)
{
	size_t row = (size_t)width * (size_t)format->bytes;
	if (!format->order && stride <= row) {
		memcpy(to, from, frame_size(format, width, height));
		return;
	}
	for (size_t y = 0; y < (size_t)height; y++) {
		const uint8_t *line = from + y * MAX(stride, row);
		if (format->order)
			reorder(format->order, to + y * 4 * (size_t)width, line, width);
		else
			memcpy(to + y * row, line, row);
	}
}
