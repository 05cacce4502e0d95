#include "asset/formats/font_file.h"

#include <string.h>

#include "asset/byte_order.h"
#include "asset/decoder.h"
#include "asset/formats/bmfont_file.h"
#include "text/installed.h"

#define MAX_FONT_SIZE (32 << 20) /* as a file, and unpacked */

/* FreeType would do this too, but with no limit, and anew for each glyph that is out of order. */
static bool unpack(struct asset_bytes *bytes, struct memory_claim *claim, struct error *error)
{
	if (bytes->size < 6 || memcmp(bytes->data, "\x1f\x8b", 2) != 0)
		return true;
	uint32_t size = little_endian(bytes->data + bytes->size - 4, 4);
	if (size > MAX_FONT_SIZE)
		return error_set(error, "the file is cut short, or unpacks to more than %d MiB",
		                 MAX_FONT_SIZE >> 20);
	if (!memory_reserve(claim, size, error))
		return false;
	char *unpacked = xcalloc((size_t)size + 2, 1);
	ssize_t length = asset_inflate(unpacked, size, bytes->data, bytes->size);
	free(bytes->data);
	*bytes = (struct asset_bytes){ unpacked, (size_t)length };
	return (length >= 0 && bytes->size <= size) || error_set(error, "the gzip file is damaged");
}

static bool check_start(const struct asset_bytes *bytes, struct error *error)
{
	const char *start = bytes->data;
	if (!bytes->size)
		return error_set(error, "the file is empty");
	bool is_packed =
		*start == '\x1f' || strncmp(start, "BZh", 3) == 0 || strncmp(start, "wOF", 3) == 0;
	return !is_packed ||
	       error_set(error, "the font is packed, as WOFF or an archive; unpack it");
}

/* Their glyphs then take about as much again as their text. */
static bool is_parsed_whole(const struct asset_bytes *bytes)
{
	return strncmp(bytes->data, "STARTFONT", 9) == 0 || bmfont_is_known(bytes->data);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct asset_bytes bytes;
	if (!asset_read_all(&bytes, input, "a font", MAX_FONT_SIZE, error) ||
	    !unpack(&bytes, input->claim, error) || !check_start(&bytes, error) ||
	    !asset_strip_mark(&bytes, error) ||
	    !memory_reserve(input->claim, is_parsed_whole(&bytes) ? bytes.size : 0, error)) {
		free(bytes.data);
		return NULL;
	}
	/* Editors drop the last newline, without which FreeType takes no BDF. */
	if (strncmp(bytes.data, "STARTFONT", 9) == 0)
		bytes.data[bytes.size++] = '\n';
	if (!bmfont_is_known(bytes.data))
		return (struct resource *)font_from_bytes((uint8_t *)bytes.data, bytes.size, error);
	struct bmfont_file *file = bmfont_parse(bytes.data, bytes.size, input->error_line, error);
	free(bytes.data);
	return (struct resource *)file;
}

const struct asset_decoder font_decoder = { .decode = decode };

static void destroy_search(struct resource *resource)
{
	struct font_search *search = (struct font_search *)resource;
	resource_unref((struct resource *)search->font);
	free(search);
}

static struct resource *look_up(struct file_access *access, const char *name)
{
	struct font_search *search = xcalloc(1, sizeof(*search));
	search->resource = (struct resource){ .references = 1, .destroy = destroy_search };
	search->font = installed_font_open(name, &search->error);
	return &search->resource;
}

const struct asset_decoder family_decoder = { .look_up = look_up };
