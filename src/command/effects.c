#include "command/effects.h"

#include "scene/camera.h"
#include "scene/effect.h"

static bool compile(struct request *request, struct effect_type *type)
{
	return screen_prepare_shader(request->server->screen, &type->shader, NULL, &request->error);
}

bool effects_prepare(struct request *request, struct object *object)
{
	if (object->type->kind == OBJECT_CAMERA)
		return isnan(((struct camera *)object)->color_matrix[0]) ||
		       compile(request, color_matrix_effect());
	return object->type->kind != OBJECT_EFFECT || compile(request, effect_type_of(object));
}
