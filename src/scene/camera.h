#ifndef SCENE_CAMERA_H
#define SCENE_CAMERA_H

#include "camera/view.h"
#include "scene/object.h"

struct camera {
	struct object object;
	double x, y;
};

extern const struct object_type camera2d_type;

void camera_view(const struct camera *camera, struct view *view);

#endif
