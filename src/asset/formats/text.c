#include "asset/formats/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "asset/decoder.h"
#include "base/alloc.h"
#include "base/saved_text.h"

static bool read_text(char *text, const struct asset_input *input, struct error *error)
{
	ssize_t length = pread(input->descriptor, text, (size_t)input->size, 0);
	if (length < 0)
		return error_set(error, "%s", strerror(errno));
	if (has_utf16_mark(text))
		return error_set(error, "the text is UTF-16; save it as UTF-8");
	return strlen(text) == (size_t)length || error_set(error, "the file is not UTF-8 text");
}

static void destroy(struct resource *resource)
{
	free(CONTAINER_OF(resource, struct text_file, resource));
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	if (input->size > MAX_TEXT_FILE_SIZE) {
		error_format(error, "the file may be at most %d KiB long",
		             MAX_TEXT_FILE_SIZE >> 10);
		return NULL;
	}
	struct text_file *file = xcalloc(1, sizeof(*file) + (size_t)input->size + 1);
	file->resource = (struct resource){ .references = 1, .destroy = destroy };
	if (read_text(file->text, input, error))
		return &file->resource;
	free(file);
	return NULL;
}

/* Two saves of one size can share a modification time, and reading again costs little. */
const struct asset_decoder text_decoder = { .decode = decode, .never_cached = true };
