#include "asset/decoder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/saved_text.h"

static ssize_t read_at(const struct asset_input *input, void *to, size_t size, off_t offset)
{
	if (!input->copy)
		return pread(input->descriptor, to, size, offset);
	size = MIN(size, (size_t)(input->size - offset));
	memcpy(to, input->copy + offset, size);
	return (ssize_t)size;
}

ssize_t asset_read(const struct asset_input *input, void *to, size_t size, off_t *offset,
                   struct error *error)
{
	ssize_t count = *input->cancelled ? -1 : read_at(input, to, size, *offset);
	if (count < 0)
		error_format(error, "%s", *input->cancelled ? "cancelled" : strerror(errno));
	else
		*offset += count;
	return count;
}

bool asset_read_all(struct asset_bytes *bytes, const struct asset_input *input, const char *what,
                    int limit, struct error *error)
{
	*bytes = (struct asset_bytes){ 0 };
	if (input->size > limit)
		return error_set(error, "%s may be at most %d %s long", what,
		                 limit >> 20 ? limit >> 20 : limit >> 10,
		                 limit >> 20 ? "MiB" : "KiB");
	if (!memory_reserve(input->claim, (size_t)input->size, error))
		return false;
	bytes->data = xcalloc((size_t)input->size + 2, 1);
	ssize_t count = asset_read(input, bytes->data, (size_t)input->size, &(off_t){ 0 }, error);
	bytes->size = (size_t)MAX(count, 0);
	return count >= 0;
}

bool asset_strip_mark(struct asset_bytes *bytes, struct error *error)
{
	if (strncmp(bytes->data, "\xff\xfe", 2) == 0 || strncmp(bytes->data, "\xfe\xff", 2) == 0)
		return error_set(error, "the text is UTF-16; save it as UTF-8");
	size_t mark = utf8_mark_length(bytes->data);
	bytes->size -= mark;
	if (mark)
		memmove(bytes->data, bytes->data + mark, bytes->size + 2);
	return true;
}

bool asset_stream_read(struct asset_stream *stream, uint8_t *to, size_t size)
{
	for (size_t part; size > 0; to += part, size -= part) {
		if (stream->used == stream->filled) {
			ssize_t count =
				asset_read(stream->input, stream->buffer, sizeof(stream->buffer),
			                   &stream->offset, stream->error);
			if (count == 0)
				error_format(
					stream->error,
					"a truncated %s picture: the file ends after %jd bytes",
					stream->format, (intmax_t)stream->offset);
			if (count <= 0)
				return false;
			stream->used = 0;
			stream->filled = (size_t)count;
		}
		part = MIN(size, stream->filled - stream->used);
		memcpy(to, stream->buffer + stream->used, part);
		stream->used += part;
	}
	return true;
}

ssize_t asset_inflate(void *to, size_t room, const void *from, size_t size)
{
	enum {
		ZLIB_OR_GZIP = MAX_WBITS + 32
	};
	z_stream stream = { .next_in = (Bytef *)from,
		            .avail_in = (uInt)size,
		            .next_out = to,
		            .avail_out = (uInt)room };
	int status = inflateInit2(&stream, ZLIB_OR_GZIP);
	if (status == Z_OK)
		status = inflate(&stream, Z_FINISH);
	inflateEnd(&stream);
	if (status == Z_STREAM_END)
		return (ssize_t)stream.total_out;
	return status == Z_BUF_ERROR && stream.avail_in > 0 ? (ssize_t)room + 1 : -1;
}
