#ifndef ASSET_PICTURE_PNG_CHUNKS_H
#define ASSET_PICTURE_PNG_CHUNKS_H

#include <string.h>

#include "asset/picture/picture.h"

#define PNG_SIGNATURE_SIZE 8

/* Where one lies in its file. */
struct png_chunk {
	char type[4];
	off_t start; /* of its data */
	uint32_t size;
};

/* What libpng cannot read, or only after the pixels, or only in any amount of memory. */
struct png_extras {
	struct orientation orientation;
	struct png_chunk profile; /* empty if there is none */
	uint32_t frames, plays;   /* 0 unless it is animated */
};

static inline bool png_chunk_is(const struct png_chunk *chunk, const char *type)
{
	return memcmp(chunk->type, type, sizeof(chunk->type)) == 0;
}

/* Begin with an empty `chunk`. False after the last, or if the next is not all there. */
bool png_next_chunk(const struct asset_input *input, struct png_chunk *chunk);
/* Reads all of its data, and checks that. */
bool png_read_chunk(const struct asset_input *input, const struct png_chunk *chunk, uint8_t *to);

/* These pass over whatever is damaged. The second is for after picture_begin. */
void png_find_extras(struct png_extras *extras, const struct asset_input *input);
void png_read_profile(struct picture *picture, const struct asset_input *input,
                      const struct png_extras *extras);

#endif
