#include "command/fonts.h"

#include <string.h>

#include "command/builder.h"
#include "text/font.h"

static bool read_font(struct request *request, struct file_value *file)
{
	if (strcmp(file->path, PIXEL_FONT_NAME) == 0) {
		file->content = resource_ref(&font_pixel()->resource);
		return true;
	}
	return build_read_file(request, ASSET_FONT, file);
}

bool fonts_read(struct request *request, struct file_value *file)
{
	for (; file; file = file->fallback)
		if (!read_font(request, file))
			return false;
	return true;
}
