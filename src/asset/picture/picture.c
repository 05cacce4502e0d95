#include "asset/picture/picture.h"

#include <math.h>
#include <string.h>

#include "asset/picture/quick_shrinker.h"
#include "asset/picture/swatches.h"

#define MAX_PIXELS 128000000
/* For a JPEG, whose reader leaves most of them out. */
#define MAX_REDUCIBLE_PIXELS 256000000
/* Of all the frames of an animation, so that they fit in the default budget for textures. */
#define MAX_ANIMATION_PIXELS 20000000
/* Readers hold a few rows at their full length. */
#define MAX_SIDE MAX_STORED_PIXELS
/* For each pixel of the width, in the reader and the shrinker together. */
#define ROWS_BYTES 64
#define SLOW_PIXELS 1000000

struct picture {
	const struct asset_input *input;
	bool header_only;
	struct picture_header header;
	int stored_width, stored_height, reduction;
	struct image *image;
	struct image *frame;       /* where rows go: `image`, or a frame that it does not own yet */
	struct shrinker *shrinker; /* NULL if the picture is stored as it is */
	struct quick_shrinker *quick_shrinker; /* in its place */
	struct swatches *swatches; /* in place of an image, if only the colours are wanted */
	bool has_all_colors;
	struct color_profile *profile;
};

/* NAN for a side that is not limited, which fmin and fmax pass over. */
static double scale_to(int limit, uint32_t side)
{
	return limit > 0 ? (double)limit / side : NAN;
}

static int count_kept_frames(const struct picture_header *header)
{
	return header->is_streamed ? 1 : MAX(header->frames, 1);
}

static bool asks_for_every_pixel(const struct asset_query *query)
{
	return !query->fit_width && !query->fit_height && query->photo_scale == 0;
}

/* A sprite that is not drawn smaller may be pixel art, unless its file is lossy. */
static int64_t largest_area(const struct picture *picture, double scale)
{
	const struct asset_query *query = picture->input->query;
	const struct picture_header *header = &picture->header;
	bool is_exact = asks_for_every_pixel(query) || (query->photo_scale > 0 && scale == 1 &&
	                                                !header->is_lossy && !header->is_drawing);
	int64_t area = is_exact && (int64_t)header->width * header->height <= MAX_EXACT_PIXELS
	                       ? MAX_EXACT_PIXELS
	                       : MAX_STORED_PIXELS;
	int frames = count_kept_frames(header);
	return frames > 1 ? MIN(area, MAX_ANIMATION_PIXELS / frames) : area;
}

static void choose_stored_size(struct picture *picture)
{
	const struct asset_query *query = picture->input->query;
	const struct picture_header *header = &picture->header;
	bool turned = header->orientation.transpose;
	double across = scale_to(turned ? query->fit_height : query->fit_width, header->width);
	double down = scale_to(turned ? query->fit_width : query->fit_height, header->height);
	double scale = query->fit_covers ? fmax(across, down) : fmin(across, down);
	scale = isnan(scale) && query->photo_scale > 0 ? query->photo_scale : scale;
	scale = header->is_drawing && !isnan(scale) ? scale : fmin(1, scale);
	double width = fmax(1, round(header->width * scale));
	double height = fmax(1, round(header->height * scale));

	double area = (double)largest_area(picture, scale);
	scale = fmin(1, sqrt(area / (width * height)));
	/* A side that stops at one pixel leaves the other to do the rest. */
	picture->stored_width = (int)CLAMP(width * scale, 1, area);
	picture->stored_height = (int)CLAMP(height * scale, 1, area);
}

static void choose_reduction(struct picture *picture)
{
	int ratio = MIN((int)picture->header.width / picture->stored_width,
	                (int)picture->header.height / picture->stored_height);
	while (2 * picture->reduction <= MIN(ratio, picture->header.max_reduction))
		picture->reduction *= 2;
}

static bool reserve_memory(const struct picture *picture, struct error *error)
{
	const struct picture_header *header = &picture->header;
	struct orientation turn = header->orientation;
	size_t frame = 4 * (size_t)picture->stored_width * (size_t)picture->stored_height;
	size_t bytes = header->memory + (size_t)header->width * ROWS_BYTES +
	               (frame + sizeof(struct image)) * (size_t)count_kept_frames(header);
	/* A turned copy, or else perhaps indices. */
	bytes += turn.flip_x || turn.flip_y || turn.transpose ? frame : frame / INDICES_PER_PIXEL;
	if (!header->in_order && picture->stored_width != (int)header->width)
		bytes += frame * sizeof(uint32_t); /* the shrinker's sums */
	return memory_reserve(picture->input->claim, bytes, error);
}

static bool refuse_for_memory(const struct picture *picture, struct error *error)
{
	return error_set(error, "not enough memory for a picture of %ux%u", picture->header.width,
	                 picture->header.height);
}

static bool begin_frame(struct picture *picture, struct error *error)
{
	int width = (int)picture->header.width, height = (int)picture->header.height;
	struct image *frame = image_create(picture->stored_width, picture->stored_height);
	picture->frame = frame;
	if (!frame)
		return refuse_for_memory(picture, error);
	frame->path = xstrdup(picture->input->query->path);
	pages_populate(frame->pixels, frame->resource.bytes);
	if (frame->width == width && frame->height == height)
		return true;

	frame->width = width;
	frame->height = height;
	if (picture->header.scales_itself)
		return true;
	width = howmany(width, picture->reduction);
	height = howmany(height, picture->reduction);
	if (picture->header.is_lossy && quick_shrinker_suits(frame, width, height)) {
		picture->quick_shrinker = quick_shrinker_create(frame, width, height);
		return true;
	}
	picture->shrinker = shrinker_create(frame, width, height, picture->header.in_order);
	return picture->shrinker || refuse_for_memory(picture, error);
}

static void flush_frame(struct picture *picture)
{
	if (picture->shrinker)
		shrinker_flush(picture->shrinker);
	shrinker_destroy(picture->shrinker);
	picture->shrinker = NULL;
}

bool picture_begin(struct picture *picture, const struct picture_header *header,
                   struct error *error)
{
	uint32_t width = header->width, height = header->height;
	int most = header->max_reduction > 1 ? MAX_REDUCIBLE_PIXELS : MAX_PIXELS;
	if ((uint64_t)width * height > (uint64_t)most && !header->is_drawing)
		return error_set(error, "%ux%u is too large: a picture has up to %d million pixels",
		                 width, height, most / 1000000);
	if (MAX(width, height) > MAX_SIDE)
		return error_set(error, "%ux%u is too long: a picture's side has up to %d pixels",
		                 width, height, (int)MAX_SIDE);
	picture->header = *header;
	picture->reduction = 1;
	choose_stored_size(picture);
	if (picture->header_only)
		return error_set(error, "only the header was wanted");
	if (picture->swatches)
		return memory_reserve(picture->input->claim, header->memory, error);

	if (asks_for_every_pixel(picture->input->query) && !header->is_lossy &&
	    (int64_t)width * height > MAX_EXACT_PIXELS)
		return error_set(error, "%ux%u is too large: a sheet has up to 8192x8192 in area",
		                 width, height);
	choose_reduction(picture);
	bool begun = reserve_memory(picture, error) && begin_frame(picture, error);
	picture->image = picture->frame;
	return begun;
}

int picture_reduction(const struct picture *picture)
{
	return picture->reduction;
}

struct image *picture_image(const struct picture *picture)
{
	return picture->image;
}

bool picture_wants_only_header(const struct picture *picture)
{
	return picture->header_only;
}

void picture_stored_size(const struct picture *picture, int *width, int *height)
{
	*width = picture->stored_width;
	*height = picture->stored_height;
}

void picture_set_profile(struct picture *picture, const void *icc, size_t size)
{
	if (!picture->input->query->is_data)
		picture->profile = color_profile_create(icc, size);
}

bool picture_end_frame(struct picture *picture, int64_t duration, struct error *error)
{
	if (picture->swatches) {
		picture->has_all_colors = true;
		return error_set(error, "only the first frame was wanted");
	}
	if (count_kept_frames(&picture->header) == 1)
		return true;

	struct image *image = picture->image;
	flush_frame(picture);
	image_add_frame(image, picture->frame, duration);
	image->plays = picture->header.plays;
	picture->frame = image;
	return image->frames.count == (size_t)picture->header.frames || begin_frame(picture, error);
}

static void premultiply(uint8_t *pixel, int count)
{
	for (; count > 0; count--, pixel += 4) {
		unsigned alpha = pixel[3];
		if (alpha == 255)
			continue;
		for (int channel = 0; channel < 3; channel++)
			pixel[channel] = channel_multiply(pixel[channel], alpha);
	}
}

static void store_row(struct image *image, const struct picture_row *row)
{
	uint8_t *to =
		image->pixels + 4 * ((size_t)row->y * (size_t)image->stored_width + (size_t)row->x);
	size_t count = (size_t)row->count, step = (size_t)row->step;
	if (step == 1) {
		memcpy(to, row->pixels, 4 * count);
		return;
	}
	for (size_t i = 0; i < count; i++)
		memcpy(to + 4 * i * step, row->pixels + 4 * i, 4);
}

uint8_t *picture_place_for_row(struct picture *picture, int y, uint8_t *own)
{
	return picture->quick_shrinker ? quick_shrinker_lend_row(picture->quick_shrinker, y) : own;
}

bool picture_add_row(struct picture *picture, const struct picture_row *row, struct error *error)
{
	if (*picture->input->cancelled)
		return error_set(error, "cancelled");
	if (picture->swatches)
		return swatches_add_row(picture->swatches, row, error);
	if (!picture->header.is_lossy && !picture->input->query->is_data)
		premultiply(row->pixels, row->count);
	if (picture->quick_shrinker)
		quick_shrinker_add_row(picture->quick_shrinker, row->y);
	else if (picture->shrinker)
		shrinker_add_row(picture->shrinker, row);
	else
		store_row(picture->frame, row);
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

static bool read_picture(struct picture *picture, struct error *error)
{
	picture_reader *read = picture_find_reader(picture->input, error);
	return read && read(picture, picture->input, error);
}

bool picture_is_known(const struct asset_input *input)
{
	struct error ignored;
	return picture_find_reader(input, &ignored) != NULL;
}

bool picture_read_colors(struct palette *palette, const struct asset_input *input,
                         struct error *error)
{
	struct swatches swatches = { .palette = palette };
	struct picture picture = { .input = input, .swatches = &swatches };
	bool is_read = read_picture(&picture, error) || picture.has_all_colors;
	if (picture.profile)
		color_profile_convert(picture.profile, palette->colors, palette->count);
	color_profile_destroy(picture.profile);
	return is_read;
}

bool picture_is_slow(const struct asset_input *input)
{
	if (picture_needs_helper(input))
		return true;
	struct picture picture = { .input = input, .header_only = true };
	struct error ignored;
	read_picture(&picture, &ignored);
	const struct picture_header *header = &picture.header;
	return (double)header->width * header->height * MAX(header->frames, 1) > SLOW_PIXELS;
}

/*
 * Any other might be pixel art, and is stored exactly. A file that is larger than its pixels is not
 * worth keeping in their place.
 */
bool picture_is_photograph(const struct asset_input *input)
{
	struct picture picture = { .input = input, .header_only = true };
	struct error ignored;
	read_picture(&picture, &ignored);
	const struct picture_header *header = &picture.header;
	int64_t area = (int64_t)header->width * header->height;
	int64_t saved = area - (int64_t)picture.stored_width * picture.stored_height;
	return header->frames <= 1 && area > (header->is_lossy ? SLOW_PIXELS : MAX_STORED_PIXELS) &&
	       (input->size < 4 * saved || area > MAX_EXACT_PIXELS);
}

struct image *picture_decode(const struct asset_input *input, struct error *error)
{
	struct picture picture = { .input = input };
	bool is_read = read_picture(&picture, error);
	quick_shrinker_destroy(picture.quick_shrinker);
	if (is_read) {
		flush_frame(&picture);
		color_profile_apply(picture.profile, picture.image);
	}
	color_profile_destroy(picture.profile);
	if (is_read) {
		picture.image->is_lossy = picture.header.is_lossy;
		if (orientation_apply(picture.header.orientation, picture.image))
			return picture.image;
		refuse_for_memory(&picture, error);
	}
	shrinker_destroy(picture.shrinker);
	if (picture.frame != picture.image)
		resource_unref((struct resource *)picture.frame);
	resource_unref((struct resource *)picture.image);
	return NULL;
}
