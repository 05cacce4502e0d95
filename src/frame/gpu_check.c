#include "frame/gpu_check.h"

#include "render/renderer.h"

bool gpu_question_is_settled(const struct gpu_question *question, const struct renderer *renderer)
{
	if (question->model)
		return renderer_is_ready_for_model(renderer, question->model);
	if (question->image)
		return renderer_surely_fits_image(renderer, question->image);
	return !question->shader &&
	       renderer_surely_fits_canvas(renderer, question->width, question->height);
}

static bool passes(struct gpu_check *check, struct renderer *renderer, struct error *error)
{
	const struct gpu_question *question = &check->question;
	const struct image *image = question->image;
	if (gpu_question_is_settled(question, renderer))
		return true;
	if (question->shader)
		return renderer_prepare_shader(renderer, question->shader, check->report, error);
	if (question->model)
		return renderer_prepare_model(renderer, question->model, error);
	if (image)
		return renderer_fits_image(renderer, image) ||
		       error_set(error,
		                 "out of texture memory for a picture of %dx%d; use a smaller one",
		                 image->stored_width, image->stored_height);
	return renderer_fits_canvas(renderer, question->width, question->height) ||
	       error_set(error,
	                 "out of texture memory for a canvas of %dx%d; make the stage smaller",
	                 question->width, question->height);
}

void gpu_check_run(struct gpu_check *check, struct renderer *renderer)
{
	struct error error;
	list_remove(&check->link);
	check->done(check, passes(check, renderer, &error) ? NULL : &error);
}
