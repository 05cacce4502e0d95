#include "asset/picture.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "asset/swatches.h"

#define MAX_PIXELS 128000000
#define MAX_STORED_PIXELS (INT64_C(2048) * 2048)
/* Readers hold a few rows at their full length. */
#define MAX_SIDE MAX_STORED_PIXELS
#define SLOW_PIXELS 1000000

static const struct format {
	const char *signature;
	bool (*read)(struct picture *picture, const struct asset_input *input, struct error *error);
} formats[] = {
	{ "\x89PNG", picture_read_png },
};

struct picture {
	const struct asset_input *input;
	bool header_only;
	uint64_t pixel_count;
	struct image *image;
	struct shrinker *shrinker; /* NULL if the picture is stored as it is */
	struct swatches *swatches; /* in place of an image, if only the colours are wanted */
	bool has_all_colors;
};

static void choose_stored_size(const struct asset_query *query, int *width, int *height)
{
	/* fmin and fmax pass over a side that is not given. */
	double across = query->fit_width > 0 ? (double)query->fit_width / *width : NAN;
	double down = query->fit_height > 0 ? (double)query->fit_height / *height : NAN;
	double scale = fmin(1, query->fit_covers ? fmax(across, down) : fmin(across, down));
	*width = (int)fmax(1, round(*width * scale));
	*height = (int)fmax(1, round(*height * scale));

	scale = fmin(1, sqrt(MAX_STORED_PIXELS / ((double)*width * *height)));
	*width = (int)fmax(1, floor(*width * scale));
	*height = (int)fmax(1, floor(*height * scale));
}

static bool allocate(struct picture *picture, int width, int height, bool in_order)
{
	int stored_width = width, stored_height = height;
	choose_stored_size(picture->input->query, &stored_width, &stored_height);
	picture->image = image_create(stored_width, stored_height);
	if (!picture->image)
		return false;
	if (stored_width == width && stored_height == height)
		return true;

	picture->image->width = width;
	picture->image->height = height;
	picture->shrinker = shrinker_create(picture->image, in_order);
	return picture->shrinker != NULL;
}

bool picture_begin(struct picture *picture, uint32_t width, uint32_t height, bool in_order,
                   struct error *error)
{
	uint64_t pixel_count = (uint64_t)width * height;
	if (pixel_count > MAX_PIXELS)
		return error_set(error, "%ux%u is too large: a picture has up to %d million pixels",
		                 width, height, MAX_PIXELS / 1000000);
	if (MAX(width, height) > MAX_SIDE)
		return error_set(error, "%ux%u is too long: a picture's side has up to %d pixels",
		                 width, height, (int)MAX_SIDE);
	picture->pixel_count = pixel_count;
	if (picture->header_only)
		return error_set(error, "only the header was wanted");
	if (!picture->swatches && !allocate(picture, (int)width, (int)height, in_order))
		return error_set(error, "not enough memory for a picture of %ux%u", width, height);
	return true;
}

static void premultiply(uint8_t *pixel, int count)
{
	for (; count > 0; count--, pixel += 4) {
		unsigned alpha = pixel[3];
		if (alpha == 255)
			continue;
		for (int channel = 0; channel < 3; channel++)
			pixel[channel] = (uint8_t)((pixel[channel] * alpha + 127) / 255);
	}
}

static void store_row(struct image *image, const struct picture_row *row)
{
	uint8_t *to = image->pixels + 4 * ((size_t)row->y * (size_t)image->width + (size_t)row->x);
	size_t count = (size_t)row->count, step = (size_t)row->step;
	if (step == 1) {
		memcpy(to, row->pixels, 4 * count);
		return;
	}
	for (size_t i = 0; i < count; i++)
		memcpy(to + 4 * i * step, row->pixels + 4 * i, 4);
}

bool picture_add_row(struct picture *picture, const struct picture_row *row, struct error *error)
{
	if (*picture->input->cancelled)
		return error_set(error, "cancelled");
	if (picture->swatches)
		return swatches_add_row(picture->swatches, row, error);
	premultiply(row->pixels, row->count);
	if (picture->shrinker)
		shrinker_add_row(picture->shrinker, row);
	else
		store_row(picture->image, row);
	return true;
}

bool picture_set_palette(struct picture *picture, const struct color *colors, int count,
                         struct error *error)
{
	if (!picture->swatches)
		return image_set_palette(picture->image, colors, count) ||
		       error_set(error, "not enough memory for the picture's indices");

	struct palette *palette = picture->swatches->palette;
	memcpy(palette->colors, colors, (size_t)count * sizeof(*colors));
	palette->count = count;
	picture->has_all_colors = true;
	return error_set(error, "only the palette was wanted");
}

static void store_indices(struct image *indices, const struct picture_row *row)
{
	uint8_t *to = indices->pixels + (size_t)row->y * (size_t)indices->width * INDICES_PER_PIXEL;
	for (int i = 0; i < row->count; i++)
		to[row->x + i * row->step] = row->pixels[i];
}

bool picture_add_indices(struct picture *picture, const struct picture_row *row,
                         struct error *error)
{
	const struct image *image = picture->image;
	if (image->indices)
		store_indices(image->indices, row);
	for (size_t i = (size_t)row->count; i-- > 0;) {
		struct color color = palette_color(image->palette, row->pixels[i]);
		memcpy(row->pixels + i * sizeof(color), &color, sizeof(color));
	}
	return picture_add_row(picture, row, error);
}

static const struct format *find_format(const struct asset_input *input, struct error *error)
{
	char start[16] = { 0 };
	if (pread(input->descriptor, start, sizeof(start), 0) < 0) {
		error_format(error, "%s", strerror(errno));
		return NULL;
	}
	for (size_t i = 0; i < LENGTH(formats); i++)
		if (memcmp(start, formats[i].signature, strlen(formats[i].signature)) == 0)
			return &formats[i];
	error_format(error, "not a PNG picture%s", input->size == 0 ? ": the file is empty" : "");
	return NULL;
}

static bool read_picture(struct picture *picture, struct error *error)
{
	const struct format *format = find_format(picture->input, error);
	return format && format->read(picture, picture->input, error);
}

bool picture_is_known(const struct asset_input *input)
{
	struct error ignored;
	return find_format(input, &ignored) != NULL;
}

bool picture_read_colors(struct palette *palette, const struct asset_input *input,
                         struct error *error)
{
	struct swatches swatches = { .palette = palette };
	struct picture picture = { .input = input, .swatches = &swatches };
	return read_picture(&picture, error) || picture.has_all_colors;
}

static bool is_slow(const struct asset_input *input)
{
	struct picture picture = { .input = input, .header_only = true };
	struct error ignored;
	read_picture(&picture, &ignored);
	return picture.pixel_count > SLOW_PIXELS;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct picture picture = { .input = input };
	bool complete = read_picture(&picture, error);
	if (complete && picture.shrinker)
		shrinker_flush(picture.shrinker);
	shrinker_destroy(picture.shrinker);

	struct resource *content = picture.image ? &picture.image->resource : NULL;
	if (complete)
		return content;
	resource_unref(content);
	return NULL;
}

const struct asset_decoder image_decoder = { .is_slow = is_slow, .decode = decode };
