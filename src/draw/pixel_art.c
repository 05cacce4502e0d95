#include "draw/pixel_art.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define FEW_COLORS 32
#define MANY_COLORS 256
#define SLOT_BITS 10
/* Neighbours that differ by no more in any channel are part of a gradient, not of an edge. */
#define SOFT_STEP 12
/* Larger pictures are sampled, since this runs between frames. */
#define MAX_SAMPLES_ALONG 256
/* A frame may meet many new pictures, so it takes fewer samples, and none of an icon. */
#define QUICK_SAMPLES_ALONG 48
#define SMALLEST_PHOTOGRAPH (96 * 64)
/* With fewer hard steps than one for this many soft ones, a picture is a bare gradient. */
#define SOFT_STEPS_PER_EDGE 16

struct census {
	uint32_t slots[1 << SLOT_BITS];
	bool taken[1 << SLOT_BITS];
	int colors, flat_steps, soft_steps, hard_steps;
	bool has_soft_alpha, has_alpha;
};

static void count_color(struct census *census, const uint8_t *pixel)
{
	uint32_t color;
	memcpy(&color, pixel, sizeof(color));
	size_t slot = (color * UINT32_C(2654435761)) >> (32 - SLOT_BITS);
	while (census->taken[slot] && census->slots[slot] != color)
		slot = (slot + 1) % LENGTH(census->slots);
	census->colors += !census->taken[slot];
	census->taken[slot] = true;
	census->slots[slot] = color;
}

static void count_step(struct census *census, const uint8_t *from, const uint8_t *to)
{
	int step = 0;
	for (int channel = 0; channel < 4; channel++)
		step = MAX(step, abs(from[channel] - to[channel]));
	census->flat_steps += step == 0;
	census->hard_steps += step > SOFT_STEP;
	census->soft_steps += step > 0 && step <= SOFT_STEP;
}

/* It stops at too many colours for pixel art, unless it `goes_on`. */
static void take_census(struct census *census, const struct image *image, size_t samples_along,
                        bool goes_on)
{
	size_t width = (size_t)image->stored_width, height = (size_t)image->stored_height;
	size_t across = 1 + width / samples_along, down = 1 + height / samples_along;
	for (size_t y = 0; y < height; y += down) {
		for (size_t x = y / down % across; x < width; x += across) {
			const uint8_t *pixel = image->pixels + 4 * (y * width + x);
			if (census->colors <= MANY_COLORS)
				count_color(census, pixel);
			else if (!goes_on)
				return;
			census->has_alpha |= pixel[3] != 255;
			census->has_soft_alpha |= pixel[3] != 0 && pixel[3] != 255;
			count_step(census, pixel, x ? pixel - 4 : pixel);
			count_step(census, pixel, y ? pixel - 4 * width : pixel);
		}
	}
}

bool image_is_pixel_art(const struct image *image)
{
	if (image->buffer)
		return !pixel_buffer_is_yuv(image->buffer);
	struct census census = { 0 };
	take_census(&census, image, MAX_SAMPLES_ALONG, false);
	/* A grey photograph has no more colours than a palette, and nor has a smooth white logo. */
	return census.colors <= FEW_COLORS ||
	       (census.colors <= MANY_COLORS && census.hard_steps > census.soft_steps &&
	        !census.has_soft_alpha);
}

/* Such as a sky in bands, with clouds. A grey photograph has no flat patches. */
static bool is_painted(const struct census *census)
{
	return census->colors <= MANY_COLORS && census->flat_steps > census->soft_steps &&
	       census->hard_steps * SOFT_STEPS_PER_EDGE > census->soft_steps;
}

bool image_is_photograph(struct image *image)
{
	if (image->is_judged || image->is_lossy)
		return image->is_photograph || image->is_lossy;
	image->is_judged = true;
	if (!image->pixels || image->palette || image->is_frame || image->is_fleeting ||
	    (int64_t)image->width * image->height < SMALLEST_PHOTOGRAPH)
		return false;
	struct census census = { 0 };
	take_census(&census, image, QUICK_SAMPLES_ALONG, true);
	image->is_photograph = census.colors > FEW_COLORS && !census.has_alpha &&
	                       census.soft_steps > census.hard_steps && !is_painted(&census);
	return image->is_photograph;
}

bool image_looks_opaque(const struct image *image)
{
	if (image->buffer)
		return pixel_buffer_is_opaque(image->buffer);
	struct census census = { 0 };
	if (!image->is_lossy)
		take_census(&census, image, MAX_SAMPLES_ALONG, true);
	return !census.has_alpha && !image_is_animated(image);
}
