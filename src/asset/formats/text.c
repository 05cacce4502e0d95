#include "asset/formats/text.h"

#include <string.h>

#include "asset/decoder.h"
#include "base/alloc.h"

static void destroy(struct resource *resource)
{
	struct text_file *file = CONTAINER_OF(resource, struct text_file, resource);
	free(file->text);
	free(file);
}

struct resource *text_file_create(char *text)
{
	struct text_file *file = xcalloc(1, sizeof(*file));
	file->resource = (struct resource){ .references = 1, .destroy = destroy };
	file->text = text;
	return &file->resource;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct asset_bytes bytes;
	int limit = input->query->kind == ASSET_SHADER ? MAX_PRESET_FILE_SIZE : MAX_TEXT_FILE_SIZE;
	bool ok = asset_read_all(&bytes, input, "the file", limit, error) &&
	          asset_strip_mark(&bytes, error) &&
	          (strlen(bytes.data) == bytes.size ||
	           error_set(error, "the file is not UTF-8 text"));
	if (!ok) {
		free(bytes.data);
		return NULL;
	}
	return text_file_create(bytes.data);
}

/* Two saves of one size can share a modification time, and reading again costs little. */
const struct asset_decoder text_decoder = { .decode = decode, .never_cached = true };
