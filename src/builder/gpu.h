/* What only the GPU can tell. Each of these may make the transaction wait for its answer. */
#ifndef BUILDER_GPU_H
#define BUILDER_GPU_H

#include "server/transaction.h"

/* For an object that was just made or changed: whether the built-in shaders it needs compile. */
bool check_effects(struct transaction *transaction, struct object *object);
/* Whether there is texture memory for the picture from `path`. NULL is one that still loads. */
bool check_image(struct transaction *transaction, const char *path, struct image *image);
/* The same for the stage's canvas. */
bool check_canvas(struct transaction *transaction, struct screen *screen,
                  const struct stage *stage);
/* The same on each screen that shows the stage, or the one that it replaces. */
bool check_resize(struct transaction *transaction, const struct stage *stage);

#endif
