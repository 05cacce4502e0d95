#ifndef TOOLS_CLI_RECORD_SHOT_H
#define TOOLS_CLI_RECORD_SHOT_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

#define NO_PICTURE "the daemon's answer holds no picture"

struct shot {
	int width, height;
	uint32_t *pixels; /* 0xRRGGBB, to free() */
};

/* Decodes a raw `screenshot`: upright, in square pixels, and at 1/`shrink` of its size. */
bool shot_read(json_t *result, int shrink, struct shot *shot, struct error *error);

#endif
