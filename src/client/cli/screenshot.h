#ifndef CLIENT_CLI_SCREENSHOT_H
#define CLIENT_CLI_SCREENSHOT_H

#include <jansson.h>

#include "base/error.h"

/* Refuses NULL, a terminal, and a name that promises another kind of picture. */
bool screenshot_check_path(const char *path, struct error *error);
/* Writes a `screenshot` result's data to `path`, or "-". A file is replaced whole or not at all. */
bool screenshot_save(const json_t *result, const char *path, struct error *error);

struct shot {
	int width, height;
	uint32_t *pixels; /* 0xRRGGBB, to free() */
};

/* Decodes a raw `screenshot`: upright, in square pixels, and at 1/`shrink` of its size. */
bool screenshot_read_raw(json_t *result, int shrink, struct shot *shot, struct error *error);

#endif
