#ifndef SCENE_NODES_SPRITE_FRAME_H
#define SCENE_NODES_SPRITE_FRAME_H

#include "scene/nodes/sprite.h"

/*
 * A sprite's frames are those of its atlas, its grid or its animated picture. A `frame` here picks
 * one by index or name, or is an area of the picture. The sprite must have its picture.
 */

#define FRAME_VALUE .type = PROPERTY_NUMBERS_OR_NAME, .count = 4, .min = 0, .max = MAX_COORDINATE
#define FRAME_FLAGS (PROPERTY_AREA | PROPERTY_OR_INDEX)

/* One frame, ready to be drawn. */
struct sprite_frame {
	struct image *image; /* borrowed; NULL if there is nothing to draw */
	struct rect source;
	int index; /* -1 for an area */
};

static inline bool frame_is_area(const struct numbers_or_name *frame)
{
	return !frame->name && !isnan(frame->numbers[0]) && frame->numbers[2] > 0;
}

static inline bool frame_is_unset(const struct numbers_or_name *frame)
{
	return !frame->name && isnan(frame->numbers[0]);
}

int sprite_count_frames(const struct sprite *sprite);
/* Whether the sprite has this frame. The rest need one that it has. */
bool sprite_check_frame(const struct sprite *sprite, const struct numbers_or_name *frame,
                        struct error *error);
struct sprite_frame sprite_get_frame(const struct sprite *sprite,
                                     const struct numbers_or_name *frame);
/* Which frame of an animated picture it is in. */
int sprite_picture_frame(const struct sprite *sprite, const struct numbers_or_name *frame);
/* How long its file says that it lasts, or 0. */
int64_t sprite_frame_duration(const struct sprite *sprite, const struct numbers_or_name *frame);

#endif
