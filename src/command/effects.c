#include "command/effects.h"

#include "scene/core/camera.h"
#include "scene/effects/effect.h"
#include "scene/nodes/recolor.h"

static bool compile(struct request *request, struct shader *shader)
{
	display_for_each(display, request->server)
		if (!screen_prepare_shader(display->screen, shader, NULL, &request->error))
			return false;
	return true;
}

bool effects_prepare(struct request *request, struct object *object)
{
	if (recolored_sprite(object))
		return compile(request, recolor_shader(RECOLOR_PALETTE)) &&
		       compile(request, recolor_shader(RECOLOR_PICTURE));
	if (object->type->kind == OBJECT_CAMERA)
		return isnan(((struct camera *)object)->color_matrix[0]) ||
		       compile(request, &color_matrix_effect()->shader);
	return object->type->kind != OBJECT_EFFECT ||
	       compile(request, &effect_type_of(object)->shader);
}
