#include "tools/cli/screenshot.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "tools/cli/arguments.h"
#include "tools/cli/out_file.h"
#include "tools/picture.h"

bool screenshot_check_path(const char *path, struct error *error)
{
	if (!path)
		return error_set(error,
		                 "screenshot needs a file to write, or - for standard output");
	if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
		return error_set(error,
		                 "standard output is a terminal; name a file, or redirect it");
	if (has_picture_extension(path) && strcasecmp(strrchr(path, '.'), ".png") != 0)
		return error_set(error, "screenshot writes a PNG; give %s a name that ends in .png",
		                 path);
	return true;
}

bool screenshot_save(const json_t *result, const char *path, struct error *error)
{
	const json_t *text = json_object_get(result, "data");
	size_t length = json_string_length(text), size;
	uint8_t *bytes = json_is_string(text) && length % 4 == 0
	                         ? base64_decode(json_string_value(text), length, &size)
	                         : NULL;
	if (!bytes)
		return error_set(error, NO_PICTURE);
	struct out_file file;
	bool saved = out_file_open(&file, path, error);
	if (saved) {
		fwrite(bytes, 1, size, file.stream);
		saved = out_file_commit(&file, error);
	}
	free(bytes);
	return saved;
}
