#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "asset/decoder.h"
#include "base/saved_text.h"
#include "text/bmfont.h"

#define MAX_FONT_SIZE (32 << 20) /* as a file, and unpacked */

/* `data` has two zeros after its end. */
struct bytes {
	uint8_t *data;
	size_t size;
};

static bool refuse_size(struct error *error)
{
	return error_set(error, "a font may be at most %d MiB long", MAX_FONT_SIZE >> 20);
}

static bool read_all(struct bytes *bytes, const struct asset_input *input, struct error *error)
{
	if (input->size > MAX_FONT_SIZE)
		return refuse_size(error);
	bytes->data = xcalloc((size_t)input->size + 2, 1);
	ssize_t length = pread(input->descriptor, bytes->data, (size_t)input->size, 0);
	bytes->size = (size_t)MAX(length, 0);
	return length >= 0 || error_set(error, "%s", strerror(errno));
}

/* FreeType would do this too, but with no limit, and anew for each glyph that is out of order. */
static bool unpack(struct bytes *bytes, struct error *error)
{
	if (bytes->size < 6 || memcmp(bytes->data, "\x1f\x8b", 2) != 0)
		return true;
	const uint8_t *end = bytes->data + bytes->size;
	uint32_t size = end[-4] | end[-3] << 8 | end[-2] << 16 | (uint32_t)end[-1] << 24;
	if (size > MAX_FONT_SIZE)
		return error_set(error, "the file is cut short, or unpacks to more than %d MiB",
		                 MAX_FONT_SIZE >> 20);
	uint8_t *unpacked = xcalloc((size_t)size + 2, 1);
	z_stream stream = { .next_in = bytes->data,
		            .avail_in = (uInt)bytes->size,
		            .next_out = unpacked,
		            .avail_out = size };
	bool ok = inflateInit2(&stream, MAX_WBITS + 16) == Z_OK &&
	          inflate(&stream, Z_FINISH) == Z_STREAM_END;
	inflateEnd(&stream);
	free(bytes->data);
	*bytes = (struct bytes){ unpacked, stream.total_out };
	return ok || error_set(error, "the gzip file is damaged");
}

static bool check_start(const struct bytes *bytes, struct error *error)
{
	const char *start = (const char *)bytes->data;
	if (!bytes->size)
		return error_set(error, "the file is empty");
	if (has_utf16_mark(start))
		return error_set(error, "the text is UTF-16; save it as UTF-8");
	bool is_packed =
		*start == '\x1f' || strncmp(start, "BZh", 3) == 0 || strncmp(start, "wOF", 3) == 0;
	return !is_packed ||
	       error_set(error, "the font is packed, as WOFF or an archive; unpack it");
}

/* Editors add a byte order mark and drop the last newline, and FreeType takes neither in a BDF. */
static void tidy_text(struct bytes *bytes)
{
	size_t mark = utf8_mark_length((char *)bytes->data);
	if (mark) {
		bytes->size -= mark;
		memmove(bytes->data, bytes->data + mark, bytes->size + 2);
	}
	if (strncmp((char *)bytes->data, "STARTFONT", 9) == 0)
		bytes->data[bytes->size++] = '\n';
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct bytes bytes = { 0 };
	if (!read_all(&bytes, input, error) || !unpack(&bytes, error) ||
	    !check_start(&bytes, error)) {
		free(bytes.data);
		return NULL;
	}
	tidy_text(&bytes);
	if (!bmfont_is_known(bytes.data))
		return (struct resource *)font_from_bytes(bytes.data, bytes.size, error);
	struct bmfont_file *file = bmfont_parse(bytes.data, bytes.size, input->error_line, error);
	free(bytes.data);
	return (struct resource *)file;
}

const struct asset_decoder font_decoder = { .decode = decode };
