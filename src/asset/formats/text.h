#ifndef ASSET_FORMATS_TEXT_H
#define ASSET_FORMATS_TEXT_H

#include "base/resource.h"
#include "base/util.h"

#define MAX_TEXT_FILE_SIZE (64 << 10)
#define MAX_PRESET_FILE_SIZE (1 << 20)

/* A small text file, such as a shader. */
struct text_file {
	struct resource resource;
	char *text; /* without a byte order mark */
};

/* Takes over `text`. */
struct resource *text_file_create(char *text);

static inline const char *text_from_resource(struct resource *resource)
{
	return CONTAINER_OF(resource, struct text_file, resource)->text;
}

#endif
