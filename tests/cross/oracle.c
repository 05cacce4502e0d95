#include <stdlib.h>

#include "base/util.h"
#include "kernels.h"
#include "pixel/palette.h"
#include "pixel/word.h"

#define INDEXED SCANSTAGE_FORMAT_INDEXED8
#define XRGB SCANSTAGE_FORMAT_XRGB8888

/* Where a pixel comes from: a place in each picture, and the new one's share out of 256. */
struct recipe {
	int old_x, old_y, new_x, new_y;
	int weight;
	int column, row; /* for dithering */
};

static uint32_t blend(uint32_t a, uint32_t b, enum scanstage_format format, int weight)
{
	static const int channel_bits[][4] = {
		[SCANSTAGE_FORMAT_RGB565] = { 5, 6, 5 },
		[SCANSTAGE_FORMAT_RGB332] = { 2, 3, 3 },
		[SCANSTAGE_FORMAT_XRGB8888] = { 8, 8, 8, 8 },
		[SCANSTAGE_FORMAT_GREY8] = { 8 },
	};
	uint32_t result = 0;
	for (int i = 0, shift = 0; i < 4; shift += channel_bits[format][i++]) {
		uint32_t most = (1U << channel_bits[format][i]) - 1;
		int sum = (int)(a >> shift & most) * (256 - weight) +
		          (int)(b >> shift & most) * weight;
		result |= (uint32_t)sum / 256 << shift;
	}
	return result;
}

static int divide_down(int a, int b)
{
	return (a - (a % b + b) % b) / b;
}

static bool dithers_to_new(struct recipe recipe)
{
	int rank = 0;
	for (int bit = 0; bit < 3; bit++)
		rank = rank * 4 + ((recipe.column ^ recipe.row) >> bit & 1) * 2 +
		       (recipe.row >> bit & 1);
	return rank * 4 + 2 <= recipe.weight;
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

static void push(struct recipe *recipe, const struct frame *frame, int w, int h)
{
	bool vertical = frame->side >= SCANSTAGE_SIDE_UP;
	int length = vertical ? h : w, pitch = vertical ? frame->cell_height : frame->cell_width;
	int sign = frame->side == SCANSTAGE_SIDE_LEFT || frame->side == SCANSTAGE_SIDE_UP ? -1 : 1;
	int shift =
		frame->position == 256 ? length : length * frame->position / 256 / pitch * pitch;
	int *old_place = vertical ? &recipe->old_y : &recipe->old_x;
	*old_place -= sign * shift;
	*(vertical ? &recipe->new_y : &recipe->new_x) = *old_place + sign * length;
	recipe->weight = *old_place >= 0 && *old_place < length ? 0 : 256;
}

static int blinds_weight(struct recipe recipe, const struct frame *frame)
{
	int cell = frame->side >= SCANSTAGE_SIDE_UP ? recipe.row : recipe.column;
	int offset = cell - divide_down(cell, frame->size) * frame->size;
	if (frame->side == SCANSTAGE_SIDE_LEFT || frame->side == SCANSTAGE_SIDE_UP)
		offset = frame->size - 1 - offset;
	return offset < frame->size * frame->position / 256 ? 256 : 0;
}

/* Moves `place` to the middle of its block, and returns the block's number. */
static int snap(int *place, int origin, int pitch, int block, int length)
{
	if (block == 1)
		return *place;
	origin += divide_down(length / 2 - origin, pitch) * pitch;
	int index = divide_down(*place - origin, pitch * block);
	*place = CLAMP(origin + index * pitch * block + pitch * block / 2, 0, length - 1);
	return index;
}

static void mosaic(struct recipe *recipe, const struct frame *frame, bool covered, int w, int h)
{
	int p = frame->position, coarseness = 256 - abs(2 * p - 256);
	recipe->weight = CLAMP(4 * p - 384, 0, 256);
	if (covered) {
		bool out = frame->direction == SCANSTAGE_OUT;
		coarseness = out ? p : 256 - p;
		recipe->weight = out ? p * p / 256 : 256 - coarseness * coarseness / 256;
	}
	int block = 1 + (frame->size - 1) * coarseness / 256;
	recipe->column = snap(&recipe->old_x, frame->cell_x, frame->cell_width, block, w);
	recipe->row = snap(&recipe->old_y, frame->cell_y, frame->cell_height, block, h);
	recipe->new_x = recipe->old_x;
	recipe->new_y = recipe->old_y;
}

/*
 * The random types have no formula, so their shape is the library's own, read from pictures whose
 * pixels are their own numbers. tests/transition/types.c checks that shape.
 */
static uint32_t *shape_create(const struct frame *frame, int w, int h)
{
	size_t count = (size_t)w * (size_t)h;
	uint32_t *numbers = calloc(3 * count, sizeof(*numbers));
	if (!numbers)
		abort();
	struct scanstage_buffer buffers[3];
	for (size_t i = 0; i < 3; i++)
		buffers[i] = (struct scanstage_buffer){ numbers + i * count, w,    h,
			                                (size_t)w * 4,       XRGB, NULL };
	for (size_t i = 0; i < 2 * count; i++)
		numbers[count + i] = (uint32_t)i;
	struct scanstage_transition transition = frame_transition(frame);
	scanstage_transition_write_between(&transition, &buffers[0], &buffers[1], &buffers[2]);
	return numbers;
}

static struct recipe recipe_at(const struct frame *frame, bool covered, const uint32_t *shape,
                               int w, int h, int x, int y)
{
	struct recipe recipe = { x,
		                 y,
		                 x,
		                 y,
		                 frame->position,
		                 divide_down(x - frame->cell_x, frame->cell_width),
		                 divide_down(y - frame->cell_y, frame->cell_height) };
	bool out = frame->direction == SCANSTAGE_OUT;
	if (frame->type == SCANSTAGE_TRANSITION_IRIS) {
		int open = out ? 256 - frame->position : frame->position;
		recipe.weight =
			abs(out * 256 - (int)iris_factor(frame, (unsigned)open, w, h, x, y));
	} else if (frame->type == SCANSTAGE_TRANSITION_WIPE) {
		recipe.weight = abs(out * 256 - (int)wipe_factor(frame, w, h, x, y));
	} else if (frame->type == SCANSTAGE_TRANSITION_PUSH) {
		push(&recipe, frame, w, h);
	} else if (frame->type == SCANSTAGE_TRANSITION_MOSAIC) {
		mosaic(&recipe, frame, covered, w, h);
	} else if (frame->type == SCANSTAGE_TRANSITION_BLINDS) {
		recipe.weight = blinds_weight(recipe, frame);
	} else if (frame->type == SCANSTAGE_TRANSITION_MASK) {
		int past = frame->position * (256 + frame->softness) / 256 -
		           pixel_row(frame->mask, y)[x];
		recipe.weight = CLAMP(past * 256 / (frame->softness + 1), 0, 256);
	} else if (shape) {
		int number = (int)shape[y * w + x];
		recipe.weight = number < w * h ? 0 : 256;
		recipe.old_x = number % w;
		recipe.old_y = number / w;
	}
	return recipe;
}

/* The two layers of a frame. */
struct layers {
	const struct frame *frame;
	const struct scanstage_buffer *old_picture, *new_picture, *picture;
	bool covered, fades_palette;
	uint32_t cover;
	uint8_t map[256];
};

static uint32_t read_pixel(const struct layers *layers, const struct scanstage_buffer *picture,
                           int x, int y)
{
	if (!picture)
		return layers->cover;
	uint32_t pixel = pixel_load(pixel_row(picture, y), (size_t)x, picture->format);
	return picture->format == INDEXED && picture != layers->picture ? layers->map[pixel]
	                                                                : pixel;
}

static uint32_t mix(const struct layers *layers, struct recipe recipe)
{
	if (layers->fades_palette)
		return read_pixel(layers, layers->picture, recipe.old_x, recipe.old_y);
	if (recipe.weight == 256)
		return read_pixel(layers, layers->new_picture, recipe.new_x, recipe.new_y);
	uint32_t a = read_pixel(layers, layers->old_picture, recipe.old_x, recipe.old_y);
	if (recipe.weight == 0)
		return a;
	uint32_t b = read_pixel(layers, layers->new_picture, recipe.new_x, recipe.new_y);
	if (layers->picture->format != INDEXED)
		return blend(a, b, layers->picture->format, recipe.weight);
	if (layers->frame->type != SCANSTAGE_TRANSITION_WIPE)
		return dithers_to_new(recipe) ? b : a;
	const struct scanstage_palette *palette = layers->picture->palette;
	a = layers->old_picture ? palette->colors[a] : layers->frame->color;
	b = layers->new_picture ? palette->colors[b] : layers->frame->color;
	return palette_nearest(palette, blend(a, b, XRGB, 128));
}

static void write_palette(struct layers *layers, struct scanstage_palette *to, int weight)
{
	enum scanstage_transition_type type = layers->frame->type;
	uint32_t color = layers->frame->color;
	*to = *layers->picture->palette;
	layers->cover = palette_nearest(to, color);
	layers->fades_palette = layers->covered && (type == SCANSTAGE_TRANSITION_FADE ||
	                                            type == SCANSTAGE_TRANSITION_CROSSFADE ||
	                                            type == SCANSTAGE_TRANSITION_MOSAIC);
	for (int i = 0; i < 256; i++) {
		if (layers->fades_palette)
			to->colors[i] = blend(to->colors[i], color, XRGB,
			                      layers->old_picture ? weight : 256 - weight);
		else if (!layers->covered)
			layers->map[i] =
				palette_nearest(to, layers->new_picture->palette->colors[i]);
	}
}

void oracle_write(const struct frame *frame, const struct scanstage_buffer *to,
                  const struct scanstage_buffer *old_picture,
                  const struct scanstage_buffer *new_picture)
{
	struct layers layers = {
		.frame = frame,
		.old_picture = old_picture,
		.new_picture = new_picture,
		.picture = old_picture ? old_picture : new_picture,
		.covered = !old_picture || !new_picture,
		.cover = pixel_from_color(frame->color, to->format) & 0xffffff,
	};
	if (!layers.covered && frame->position % 256 == 0) {
		pixel_convert(to, frame->position ? new_picture : old_picture);
		return;
	}
	int w = to->width, h = to->height;
	bool random = frame->type == SCANSTAGE_TRANSITION_MELT ||
	              frame->type == SCANSTAGE_TRANSITION_FIZZLE;
	uint32_t *shape = random ? shape_create(frame, w, h) : NULL;
	if (to->format == INDEXED)
		write_palette(&layers, to->palette,
		              recipe_at(frame, layers.covered, shape, w, h, 0, 0).weight);
	for (int y = 0; y < h; y++) {
		for (int x = 0; x < w; x++) {
			struct recipe recipe = recipe_at(frame, layers.covered, shape, w, h, x, y);
			pixel_store(pixel_row(to, y), (size_t)x, to->format, mix(&layers, recipe));
		}
	}
	free(shape);
}
