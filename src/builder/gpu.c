#include "builder/gpu.h"

#include <string.h>

#include "scene/core/camera.h"
#include "scene/effects/effect.h"
#include "scene/nodes/recolor.h"

static bool compile(struct transaction *transaction, struct shader *shader)
{
	if (shader->has_compiled)
		return true;
	screen_for_each(screen, transaction->server->screens)
		if (!transaction_ask(transaction, screen, (struct gpu_question){ .shader = shader },
		                     NULL))
			return false;
	shader->has_compiled = !transaction->pending_checks;
	return true;
}

bool check_effects(struct transaction *transaction, struct object *object)
{
	if (recolored_sprite(object))
		return compile(transaction, recolor_shader(RECOLOR_PALETTE)) &&
		       compile(transaction, recolor_shader(RECOLOR_PICTURE));
	if (object->type->kind == OBJECT_CAMERA)
		return isnan(((struct camera *)object)->color_matrix[0]) ||
		       compile(transaction, &color_matrix_effect()->shader);
	return object->type->kind != OBJECT_EFFECT ||
	       compile(transaction, &effect_type_of(object)->shader);
}

bool check_image(struct transaction *transaction, const char *path, struct image *image)
{
	if (!image || image->has_fitted)
		return true;
	if (!transaction_ask(transaction, transaction->screen,
	                     (struct gpu_question){ .image = image }, NULL))
		return error_prefix(&transaction->error, "%s", path);
	image->has_fitted = !transaction->pending_checks;
	return true;
}

bool check_canvas(struct transaction *transaction, struct screen *screen, const struct stage *stage)
{
	struct gpu_question question = { .width = stage->width, .height = stage->height };
	return transaction_ask(transaction, screen, question, NULL);
}

bool check_resize(struct transaction *transaction, const struct stage *stage)
{
	screen_for_each(screen, transaction->server->screens) {
		const struct stage *shown = stack_bottom(screen_stack(screen));
		if (shown && strcmp(shown->object.name, stage->object.name) == 0 &&
		    !check_canvas(transaction, screen, stage))
			return false;
	}
	return true;
}
