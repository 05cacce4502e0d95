#ifndef FRAME_GPU_CHECK_H
#define FRAME_GPU_CHECK_H

#include "base/error.h"
#include "draw/image.h"
#include "draw/model.h"
#include "draw/shader.h"

struct renderer;

/* Whether a shader compiles, or there is texture memory for a picture or else a canvas alone. */
struct gpu_question {
	struct shader *shader;
	struct image *image;
	const struct model *model; /* whose shaders are to compile */
	int width, height;
};

/* To cancel it, remove `link`. */
struct gpu_check {
	struct list link;
	struct gpu_question question;
	struct shader_report *report; /* to fill in for a shader, or NULL */
	/* `failure` is NULL if it passed. It must not cancel or queue a check. */
	void (*done)(struct gpu_check *check, const struct error *failure);
};

/* For screen.c. */
bool gpu_question_is_settled(const struct gpu_question *question, const struct renderer *renderer);
void gpu_check_run(struct gpu_check *check, struct renderer *renderer);

#endif
