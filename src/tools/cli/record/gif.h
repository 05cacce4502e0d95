#ifndef TOOLS_CLI_RECORD_GIF_H
#define TOOLS_CLI_RECORD_GIF_H

#include <stdbool.h>
#include <stdio.h>

#include "tools/picture.h"

/* A frame's time in a GIF is 16 bits of hundredths, and browsers slow down any below two. */
#define GIF_MAX_SECONDS 600
#define GIF_MAX_RATE 50

/* Writes a looping GIF as its pictures come. A failure to write shows in ferror(). */
struct gif;

struct gif *gif_create(FILE *out, int width, int height);
/* Times are in hundredths of a second. Fails if the picture has another size. */
bool gif_add(struct gif *gif, const struct picture *picture, int time);
/* Writes the last frame, which lasts until `end`. Returns the size of the file. */
uint64_t gif_end_and_destroy(struct gif *gif, int end);

uint64_t gif_size(const struct gif *gif);

#endif
