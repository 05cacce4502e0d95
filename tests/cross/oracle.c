#include <stdlib.h>

#include "base/util.h"
#include "kernels.h"
#include "pixel/word.h"

static uint32_t fade_pixel(uint32_t pixel, enum scanstage_format format, unsigned factor)
{
	static const int channel_bits[][4] = {
		[SCANSTAGE_FORMAT_RGB565] = { 5, 6, 5 },
		[SCANSTAGE_FORMAT_RGB332] = { 2, 3, 3 },
		[SCANSTAGE_FORMAT_XRGB8888] = { 8, 8, 8, 8 },
		[SCANSTAGE_FORMAT_GREY8] = { 8 },
	};
	uint32_t result = 0;
	for (int i = 0, shift = 0; i < 4; shift += channel_bits[format][i++]) {
		uint32_t channel = pixel >> shift & ((1U << channel_bits[format][i]) - 1);
		result |= channel * factor / 256 << shift;
	}
	return result;
}

static uint64_t squared_distance(const struct frame *frame, int x, int y)
{
	int64_t dx = (int64_t)x - frame->center_x, dy = (int64_t)y - frame->center_y;
	return (uint64_t)(dx * dx) + (uint64_t)(dy * dy);
}

static unsigned iris_factor(const struct frame *frame, unsigned open, int w, int h, int x, int y)
{
	uint64_t full = 0;
	for (int corner = 0; corner < 4; corner++)
		full = MAX(full,
		           squared_distance(frame, corner % 2 * (w - 1), corner / 2 * (h - 1)));
	uint64_t radius_squared = ((full >> 32) * open << 24) + ((full & UINT32_MAX) * open >> 8);
	return radius_squared == 0 || squared_distance(frame, x, y) > radius_squared ? 0 : 256;
}

static unsigned wipe_factor(const struct frame *frame, int w, int h, int x, int y)
{
	const int corners[][2] = {
		[SCANSTAGE_WIPE_NW_SE] = { 0, 0 },
		[SCANSTAGE_WIPE_NE_SW] = { w - 1, 0 },
		[SCANSTAGE_WIPE_SE_NW] = { w - 1, h - 1 },
		[SCANSTAGE_WIPE_SW_NE] = { 0, h - 1 },
	};
	int distance = abs(x - corners[frame->wipe][0]) + abs(y - corners[frame->wipe][1]);
	int front = (w + h) * frame->position / 256;
	if (distance == front && frame->position > 0)
		return 128;
	if (frame->direction == SCANSTAGE_OUT)
		return distance < front ? 0 : 256;
	return distance >= front ? 0 : 256;
}

static unsigned factor_at(const struct frame *frame, int w, int h, int x, int y)
{
	int open = frame->direction == SCANSTAGE_OUT ? 256 - frame->position : frame->position;
	if (frame->type == SCANSTAGE_TRANSITION_IRIS)
		return iris_factor(frame, (unsigned)open, w, h, x, y);
	if (frame->type == SCANSTAGE_TRANSITION_WIPE)
		return wipe_factor(frame, w, h, x, y);
	return (unsigned)open;
}

void oracle_apply(const struct frame *frame, const struct scanstage_buffer *buffer)
{
	for (int y = 0; y < buffer->height; y++) {
		uint8_t *row = pixel_row(buffer, y);
		for (int x = 0; x < buffer->width; x++) {
			unsigned factor = factor_at(frame, buffer->width, buffer->height, x, y);
			uint32_t pixel = pixel_load(row, (size_t)x, buffer->format);
			pixel_store(row, (size_t)x, buffer->format,
			            fade_pixel(pixel, buffer->format, factor));
		}
	}
}
