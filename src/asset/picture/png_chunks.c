#include "asset/picture/png_chunks.h"

#include <png.h>
#include <zlib.h>

#include "base/alloc.h"

#define CRC_SIZE 4

static bool read_at(const struct asset_input *input, void *to, size_t size, off_t offset)
{
	struct error ignored;
	return offset + (off_t)size <= input->size &&
	       asset_read(input, to, size, &offset, &ignored) == (ssize_t)size;
}

bool png_next_chunk(const struct asset_input *input, struct png_chunk *chunk)
{
	off_t offset = chunk->start ? chunk->start + chunk->size + CRC_SIZE : PNG_SIGNATURE_SIZE;
	uint8_t head[8];
	if (png_chunk_is(chunk, "IEND") || !read_at(input, head, sizeof(head), offset))
		return false;
	chunk->start = offset + (off_t)sizeof(head);
	chunk->size = png_get_uint_32(head);
	memcpy(chunk->type, head + 4, sizeof(chunk->type));
	return chunk->start + chunk->size + CRC_SIZE <= input->size;
}

bool png_read_chunk(const struct asset_input *input, const struct png_chunk *chunk, uint8_t *to)
{
	uint8_t crc[CRC_SIZE];
	return read_at(input, to, chunk->size, chunk->start) &&
	       read_at(input, crc, sizeof(crc), chunk->start + chunk->size) &&
	       png_get_uint_32(crc) ==
	               crc32(crc32(0, (const uint8_t *)chunk->type, 4), to, chunk->size);
}

static void read_exif(struct png_extras *extras, const struct asset_input *input,
                      const struct png_chunk *chunk)
{
	size_t size = MIN(chunk->size, MAX_EXIF_SIZE);
	uint8_t *exif = xcalloc(size + 1, 1);
	if (read_at(input, exif, size, chunk->start))
		orientation_from_chunk(&extras->orientation, exif, size);
	free(exif);
}

void png_find_extras(struct png_extras *extras, const struct asset_input *input)
{
	*extras = (struct png_extras){ 0 };
	struct png_chunk exif = { 0 };
	bool is_past_pixels = false;
	uint8_t control[8];
	for (struct png_chunk chunk = { 0 }; png_next_chunk(input, &chunk);) {
		is_past_pixels |= png_chunk_is(&chunk, "IDAT");
		if (png_chunk_is(&chunk, "eXIf")) {
			exif = chunk; /* which some programs put last */
		} else if (png_chunk_is(&chunk, "iCCP") && chunk.size <= MAX_PROFILE_SIZE) {
			extras->profile = chunk;
		} else if (png_chunk_is(&chunk, "acTL") && !is_past_pixels &&
		           chunk.size == sizeof(control) &&
		           png_read_chunk(input, &chunk, control)) {
			extras->frames = png_get_uint_32(control);
			extras->plays = png_get_uint_32(control + 4);
		}
	}
	if (exif.size)
		read_exif(extras, input, &exif);
}

void png_read_profile(struct picture *picture, const struct asset_input *input,
                      const struct png_extras *extras)
{
	size_t size = extras->profile.size;
	if (!size)
		return;
	uint8_t *packed = malloc(size), *icc = malloc(MAX_PROFILE_SIZE);
	if (packed && icc && png_read_chunk(input, &extras->profile, packed)) {
		/* After a name, its end, and a byte for the method. */
		size_t start = MIN(strnlen((char *)packed, size) + 2, size);
		ssize_t length = asset_inflate(icc, MAX_PROFILE_SIZE, packed + start, size - start);
		picture_set_profile(picture, icc, (size_t)MAX(length, 0));
	}
	free(packed);
	free(icc);
}
