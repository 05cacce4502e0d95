#include "asset/formats/orientation.h"

#include <libexif/exif-data.h>
#include <string.h>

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

bool orientation_apply(struct orientation orientation, struct image *image)
{
	if (!orientation.flip_x && !orientation.flip_y && !orientation.transpose)
		return true;
	size_t width = (size_t)image->stored_width, height = (size_t)image->stored_height;
	uint8_t *turned = calloc(width * height, 4);
	if (!turned)
		return false;

	const uint8_t *pixel = image->pixels;
	for (size_t row = 0; row < height; row++) {
		size_t y = orientation.flip_y ? height - 1 - row : row;
		for (size_t column = 0; column < width; column++, pixel += 4) {
			size_t x = orientation.flip_x ? width - 1 - column : column;
			size_t place = orientation.transpose ? x * height + y : y * width + x;
			memcpy(turned + 4 * place, pixel, 4);
		}
	}
	free(image->pixels);
	image->pixels = turned;
	if (orientation.transpose) {
		SWAP(image->width, image->height);
		SWAP(image->stored_width, image->stored_height);
	}
	return true;
}
