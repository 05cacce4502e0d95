#include "scene/camera.h"

#include "scene/stage.h"

static const struct property camera2d_properties[] = {
	{ FIELD(struct camera, x), COORDINATE, .help = "The world's x at the view's left" },
	{ FIELD(struct camera, y), COORDINATE, .help = "The world's y at the view's top" },
	{ 0 },
};

const struct object_type camera2d_type = {
	.name = "camera2d",
	.help = "A flat view that scrolls",
	.kind = OBJECT_CAMERA,
	.size = sizeof(struct camera),
	.tables = { camera2d_properties },
};

void camera_view(const struct camera *camera, struct view *view)
{
	view_init_2d(view, stage_canvas((const struct stage *)camera->object.parent),
	             (struct vec2){ camera->x, camera->y });
}
