#include "tools/cli/screenshot.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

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

bool screenshot_save(const struct connection *connection, const char *path, struct error *error)
{
	if (!connection->data)
		return error_set(error, NO_PICTURE);
	struct out_file file;
	if (!out_file_open(&file, path, error))
		return false;
	fwrite(connection->data, 1, connection->data_size, file.stream);
	return out_file_commit(&file, error);
}
