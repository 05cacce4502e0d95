#ifndef SCENE_CORE_PICTURE_STAGE_H
#define SCENE_CORE_PICTURE_STAGE_H

#include "scene/core/stage.h"

/* Stages that hold one thing, for an output of a given size. They come with one reference. */

struct picture_look {
	enum fit fit;
	struct color background;
	bool smooth, dither;
};

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   int output_width, int output_height);
/*
 * Pixel art has a canvas of its own size, which is too coarse for a stage that is drawn over it.
 * While `covered` it has the output's. Any other stage is left alone.
 */
void picture_stage_set_covered(struct stage *stage, bool covered);
/* `text` as it is, centred and as large as fits. */
struct stage *caption_stage_create(const char *text, struct color color, struct color background,
                                   int output_width, int output_height);

/* Lays a picture or a caption out for an output of another size. Any other stage is left alone. */
void picture_stage_follow_output(struct stage *stage, int output_width, int output_height);

#endif
