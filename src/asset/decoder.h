#ifndef ASSET_DECODER_H
#define ASSET_DECODER_H

#include <stdatomic.h>
#include <sys/types.h>

#include "asset/loader.h"

/* An open regular file, on a worker thread. */
struct asset_input {
	const struct asset_query *query;
	int descriptor; /* for pread */
	off_t size;
	const atomic_bool *cancelled; /* once set, a decoder should fail as soon as it can */
	int *error_line; /* where a decoder of text may say which line its error is about */
};

/* What makes one kind of asset. */
struct asset_decoder {
	/* Optional and quick: whether a file that is not large would still take long. */
	bool (*is_slow)(const struct asset_input *input);
	/* Returns the only reference; or NULL and an error, to which the caller adds the path. */
	struct resource *(*decode)(const struct asset_input *input, struct error *error);
	bool never_cached;
};

extern const struct asset_decoder presence_decoder;
extern const struct asset_decoder sheet_decoder;
extern const struct asset_decoder image_decoder, document_decoder;
extern const struct asset_decoder text_decoder, font_decoder, palette_decoder;
extern const struct asset_decoder map_decoder, tileset_decoder, template_decoder;

#endif
