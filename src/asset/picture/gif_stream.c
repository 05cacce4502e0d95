#include "asset/picture/gif_stream.h"

#include <string.h>

#define LOOP_APPLICATION "\x0bNETSCAPE2.0"
#define LOOP_BLOCK "\x03\x01"

static int handle_read(GifFileType *file, GifByteType *to, int size)
{
	struct gif_stream *stream = file->UserData;
	stream->failed |= !asset_stream_read(&stream->bytes, to, (size_t)size);
	return stream->failed ? 0 : size;
}

static bool fail(struct gif_stream *stream, int code)
{
	const char *cause = GifErrorString(code);
	if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
		error_format(stream->bytes.error, "not enough memory to read a GIF picture");
	else if (!stream->failed)
		error_format(stream->bytes.error, "a damaged GIF picture: %s",
		             cause ? cause : "bad data");
	return false;
}

static bool check(struct gif_stream *stream, int result)
{
	return (result == GIF_OK && !stream->failed) || fail(stream, stream->file->Error);
}

bool gif_stream_init(struct gif_stream *stream, const struct asset_input *input,
                     struct error *error)
{
	*stream = (struct gif_stream){ .bytes = { input, "GIF", .error = error }, .plays = 1 };
	int code = 0;
	stream->file = DGifOpen(stream, handle_read, &code);
	return stream->file || fail(stream, code);
}

void gif_stream_finish(struct gif_stream *stream)
{
	if (stream->file)
		DGifCloseFile(stream->file, NULL);
}

off_t gif_stream_tell(const struct gif_stream *stream)
{
	return stream->bytes.offset - (off_t)(stream->bytes.filled - stream->bytes.used);
}

void gif_stream_seek(struct gif_stream *stream, off_t offset)
{
	if (offset == gif_stream_tell(stream))
		return;
	stream->bytes.offset = MIN(offset, stream->bytes.input->size);
	stream->bytes.used = stream->bytes.filled = 0;
}

/* A block starts with its length, and so does `start`. */
static bool block_starts_with(const GifByteType *block, const char *start)
{
	return block && strncmp((const char *)block, start, strlen(start)) == 0;
}

static bool read_extension(struct gif_stream *stream)
{
	int code;
	GifByteType *block;
	if (!check(stream, DGifGetExtension(stream->file, &code, &block)))
		return false;
	if (block && code == GRAPHICS_EXT_FUNC_CODE)
		DGifExtensionToGCB(block[0], block + 1, &stream->control);
	bool loops =
		code == APPLICATION_EXT_FUNC_CODE && block_starts_with(block, LOOP_APPLICATION);
	while (block) {
		if (!check(stream, DGifGetExtensionNext(stream->file, &block)))
			return false;
		if (loops && block_starts_with(block, LOOP_BLOCK)) {
			/* As in browsers, the count is of repeats after the first play. */
			int repeats = block[2] | block[3] << 8;
			stream->plays = repeats ? repeats + 1 : 0;
		}
	}
	return true;
}

bool gif_stream_next_frame(struct gif_stream *stream)
{
	stream->control = (GraphicsControlBlock){ .TransparentColor = NO_TRANSPARENT_COLOR };
	/* Some writers leave out the byte that ends the file. */
	stream->ended = gif_stream_tell(stream) == stream->bytes.input->size;
	while (!stream->ended) {
		GifRecordType type;
		if (!check(stream, DGifGetRecordType(stream->file, &type)))
			return false;
		if (type == IMAGE_DESC_RECORD_TYPE)
			return check(stream, DGifGetImageHeader(stream->file));
		if (type == EXTENSION_RECORD_TYPE && !read_extension(stream))
			return false;
		stream->ended = type == TERMINATE_RECORD_TYPE;
	}
	return true;
}

bool gif_stream_skip_frame(struct gif_stream *stream)
{
	GifByteType *block;
	do {
		if (!check(stream, DGifGetCodeNext(stream->file, &block)))
			return false;
	} while (block);
	return true;
}

bool gif_stream_read_row(struct gif_stream *stream, uint8_t *indices)
{
	return check(stream, DGifGetLine(stream->file, indices, stream->file->Image.Width));
}
