#ifndef SHELL_PICTURE_STAGE_H
#define SHELL_PICTURE_STAGE_H

#include "scene/core/stage.h"

/* Stages that hold one thing, for an output of a given size. They come with one reference. */

enum picture_motion {
	MOTION_NONE,
	MOTION_PAN_ZOOM,
};

struct picture_look {
	enum fit fit;
	struct color background;
	bool is_blurred; /* a copy of the picture takes the place of the background */
	enum picture_motion motion;
	double ms; /* that the motion is paced for, or NaN */
	bool smooth, dither;
	bool loop, muted; /* of a video */
	double volume;
};

struct stage *picture_stage_create(struct image *image, const struct picture_look *look,
                                   struct box area);
/* NULL unless it is one of those, and its image is of a video. */
struct video *picture_stage_video(const struct stage *stage);
/* If both drift over one picture, `stage` goes on from where `old` is. Takes any stages. */
void picture_stage_go_on(struct stage *stage, const struct stage *old);
/* `text` as it is, centred and as large as fits. */
struct stage *caption_stage_create(const char *text, struct color color, struct color background,
                                   struct box area);

/*
 * Any other stage is left alone. Pixel art has a canvas of its own size, which is too coarse for a
 * stage that is drawn over it, so while it is covered it has the screen's.
 */
void picture_stage_lay_out(struct stage *stage, struct box area, bool is_covered);

#endif
