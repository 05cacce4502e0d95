#ifndef ASSET_FORMATS_DOCUMENT_H
#define ASSET_FORMATS_DOCUMENT_H

#include <jansson.h>

#include "base/resource.h"
#include "base/util.h"

#define MAX_DOCUMENT_SIZE (16 << 20)

/* A JSON file. It keeps its text, so that a mistake found later can be given a line. */
struct document {
	struct resource resource;
	json_t *root; /* never to be changed */
	char *text;   /* without a byte order mark */
	size_t length;
};

static inline struct document *document_from_resource(struct resource *resource)
{
	return CONTAINER_OF(resource, struct document, resource);
}

/*
 * The line of `key` in `container`, an object or a list of the document. With no such key, or
 * NULL, it is the line where the container starts. Reads the whole text, so keep it for errors.
 */
int document_line(const struct document *document, const json_t *container, const char *key);

#endif
