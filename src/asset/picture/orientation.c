#include "asset/picture/orientation.h"

#include <libexif/exif-data.h>
#include <string.h>

#include "base/alloc.h"
#include "draw/palette.h"

#define EXIF_SIGNATURE "Exif\0"

static const struct orientation by_exif_value[] = {
	[2] = { .flip_x = true },
	[3] = { .flip_x = true, .flip_y = true },
	[4] = { .flip_y = true },
	[5] = { .transpose = true },
	[6] = { .flip_y = true, .transpose = true },
	[7] = { .flip_x = true, .flip_y = true, .transpose = true },
	[8] = { .flip_x = true, .transpose = true },
};

bool orientation_from_exif(struct orientation *orientation, const uint8_t *segment, unsigned size)
{
	if (size < sizeof(EXIF_SIGNATURE) ||
	    memcmp(segment, EXIF_SIGNATURE, sizeof(EXIF_SIGNATURE)) != 0)
		return false;
	ExifData *exif = exif_data_new_from_data(segment, size);
	if (!exif)
		return false;
	/* The second directory describes the thumbnail. */
	const ExifEntry *entry =
		exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort)) {
		ExifShort value = exif_get_short(entry->data, exif_data_get_byte_order(exif));
		if (value < LENGTH(by_exif_value))
			*orientation = by_exif_value[value];
	}
	exif_data_unref(exif);
	return true;
}

void orientation_from_chunk(struct orientation *orientation, const uint8_t *chunk, size_t size)
{
	size = MIN(size, MAX_EXIF_SIZE);
	if (!size || orientation_from_exif(orientation, chunk, (unsigned)size))
		return;
	uint8_t *segment = xcalloc(sizeof(EXIF_SIGNATURE) + size, 1);
	memcpy(segment, EXIF_SIGNATURE, sizeof(EXIF_SIGNATURE));
	memcpy(segment + sizeof(EXIF_SIGNATURE), chunk, size);
	orientation_from_exif(orientation, segment, (unsigned)(sizeof(EXIF_SIGNATURE) + size));
	free(segment);
}

struct plane {
	uint8_t *bytes;
	size_t stride;
};

/* `width` and `height` are those of `from`, whose pixels have `size` bytes. */
static inline void turn(struct orientation orientation, struct plane to, struct plane from,
                        size_t width, size_t height, size_t size)
{
	for (size_t row = 0; row < height; row++) {
		const uint8_t *pixel = from.bytes + row * from.stride;
		size_t y = orientation.flip_y ? height - 1 - row : row;
		for (size_t column = 0; column < width; column++, pixel += size) {
			size_t x = orientation.flip_x ? width - 1 - column : column;
			size_t place = orientation.transpose ? x * to.stride + y * size
			                                     : y * to.stride + x * size;
			memcpy(to.bytes + place, pixel, size);
		}
	}
}

static struct plane plane_of(const struct image *image)
{
	return (struct plane){ image->pixels, 4 * (size_t)image->stored_width };
}

static bool turn_frame(struct orientation orientation, struct image *image)
{
	size_t width = (size_t)image->stored_width, height = (size_t)image->stored_height;
	struct plane from = plane_of(image);
	uint8_t *turned = calloc(width * height, 4);
	if (!turned)
		return false;
	image->pixels = turned;
	if (orientation.transpose) {
		SWAP(image->width, image->height);
		SWAP(image->stored_width, image->stored_height);
	}
	turn(orientation, plane_of(image), from, width, height, 4);
	free(from.bytes);
	return true;
}

/* Once the image is turned. It loses them if they no longer fit. */
static bool turn_indices(struct orientation orientation, struct image *image)
{
	struct palette *palette = image->palette;
	struct image *indices = image->indices;
	image->resource.bytes -= palette->resource.bytes + indices->resource.bytes;
	image->indices = NULL;
	bool ok = image_set_palette(image, palette->colors, palette->count);
	if (image->indices)
		turn(orientation, plane_of(image->indices), plane_of(indices),
		     (size_t)(orientation.transpose ? image->height : image->width),
		     (size_t)indices->height, 1);
	resource_unref(&palette->resource);
	resource_unref(&indices->resource);
	return ok;
}

bool orientation_apply(struct orientation orientation, struct image *image)
{
	if (!orientation.flip_x && !orientation.flip_y && !orientation.transpose)
		return true;
	for (size_t i = 1; i < image->frames.count; i++)
		if (!turn_frame(orientation, image->frames.items[i].image))
			return false;
	return turn_frame(orientation, image) &&
	       (!image->indices || turn_indices(orientation, image));
}
