#ifndef RENDER_WARM_UP_H
#define RENDER_WARM_UP_H

#include "render/brush.h"
#include "render/trial.h"

/* Draws with a brush's programs in every way that a frame can, so that no frame has to compile. */

/* One of its own, counted from 0. Returns false past the last. */
bool warm_up_brush(struct brush *brush, struct trial *trial, size_t index);
/* Returns what effect_programs_get does, or NULL if the GPU turns out unable to run them. */
const struct program *warm_up_effect(struct brush *brush, struct trial *trial,
                                     struct shader *shader, struct error *error);

#endif
