#ifndef ASSET_DECODER_H
#define ASSET_DECODER_H

#include <stdatomic.h>
#include <sys/types.h>

#include "asset/loader.h"
#include "base/memory.h"

/* An open regular file, or a folder to list, on a worker thread. */
struct asset_input {
	struct asset_loader *loader;
	const struct asset_query *query;
	int descriptor;   /* for pread */
	const char *copy; /* all of the file, to read in its place; or NULL */
	off_t size;
	const atomic_bool *cancelled; /* once set, a decoder should fail as soon as it can */
	struct memory_claim *claim;   /* to reserve with, before each large step */
	int *error_line; /* where a decoder of text may say which line its error is about */
};

/* What makes one kind of asset. */
struct asset_decoder {
	/* Optional and quick: narrows `query`, even its kind, to what matters for this file. */
	void (*simplify)(const struct asset_input *input, struct asset_query *query);
	/* Optional and quick: whether a file that is not large would still take long. */
	bool (*is_slow)(const struct asset_input *input);
	/* Returns the only reference; or NULL and an error, to which the caller adds the path. */
	struct resource *(*decode)(const struct asset_input *input, struct error *error);
	bool never_cached;
	/* Optional: whether this one keeps its file open, and so is cached only while in use. */
	bool (*holds_file)(const struct resource *content);
	/* In place of all that, for what is no file. It cannot fail. */
	struct resource *(*look_up)(struct file_access *access, const char *path);
};

extern const struct asset_decoder presence_decoder, folder_decoder;
extern const struct asset_decoder listing_decoder, arrival_decoder;
extern const struct asset_decoder sheet_decoder, video_decoder, slide_decoder, sound_decoder;
extern const struct asset_decoder image_decoder, document_decoder;
extern const struct asset_decoder text_decoder, font_decoder, family_decoder, palette_decoder;
extern const struct asset_decoder map_decoder, tileset_decoder, template_decoder;
extern const struct asset_decoder model_decoder, raw_decoder;

/* As pread, and moves `*offset` on. It also fails once the input is cancelled. */
ssize_t asset_read(const struct asset_input *input, void *to, size_t size, off_t *offset,
                   struct error *error);

/* A whole file. `data` has two zeros after its end, and is the caller's even after a failure. */
struct asset_bytes {
	char *data;
	size_t size;
};

/* `what` names the file in the error for one that is longer than `limit`. */
bool asset_read_all(struct asset_bytes *bytes, const struct asset_input *input, const char *what,
                    int limit, struct error *error);
/* Removes the byte order mark of UTF-8, and refuses that of UTF-16. */
bool asset_strip_mark(struct asset_bytes *bytes, struct error *error);

/* Reads a picture from its start, in pieces of any size. Begin with the first three members. */
struct asset_stream {
	const struct asset_input *input;
	const char *format; /* such as "PNG" */
	struct error *error;
	off_t offset;
	size_t used, filled;
	uint8_t buffer[16 << 10];
};

/* All of `size`, or it fails. */
bool asset_stream_read(struct asset_stream *stream, uint8_t *to, size_t size);

/*
 * Unpacks zlib or gzip data into `room` bytes. Returns how many it gave, one more than `room` if it
 * holds too much, or -1 if it is damaged.
 */
ssize_t asset_inflate(void *to, size_t room, const void *from, size_t size);

#endif
