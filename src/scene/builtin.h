#ifndef SCENE_BUILTIN_H
#define SCENE_BUILTIN_H

#include "scene/stage.h"

/* Stages that the daemon makes by itself. They have no path, and come with one reference. */

/* Names the product and its socket, on a canvas that fills an output of this size. */
struct stage *first_screen_create(int output_width, int output_height, const char *socket);
/* One picture, as large as fits. */
struct stage *picture_stage_create(struct image *image);

#endif
