#ifndef TOOLS_RAW_SHOT_H
#define TOOLS_RAW_SHOT_H

#include <jansson.h>
#include <stdbool.h>

#include "pixel/format.h"

/* The result of a raw `screenshot`, as the screen has it. It points into itself: do not copy it. */
struct raw_shot {
	struct scanstage_buffer buffer;
	struct scanstage_palette palette;
	int square_width;  /* how many square pixels the rows are wide on the glass */
	int quarter_turns; /* by which the daemon turns the stage, clockwise */
};

/*
 * `data` stands for the member of `result` with that name. Fails, with nothing to finish, if they
 * are no picture.
 */
bool raw_shot_init(struct raw_shot *shot, json_t *result, const char *data, size_t length);
void raw_shot_finish(struct raw_shot *shot);

/* Undoes one of those turns. Frees `pixels` and returns new ones, and swaps the sides. */
uint32_t *raw_shot_turn_back(uint32_t *pixels, int *width, int *height);

#endif
