#ifndef SHELL_BUILTIN_STAGE_H
#define SHELL_BUILTIN_STAGE_H

#include "scene/core/stage.h"

/* Stages that the daemon makes by itself. They have no path, and come with one reference. */

/* Names the product and its socket, on a canvas that fills an output of this size. */
struct stage *first_stage_create(struct box area, const char *socket);
/* The logo and a progress bar, which starts empty. */
struct stage *loading_stage_create(struct box area);
/* `share` is from 0 to 1. */
void loading_stage_set_progress(struct stage *stage, double share);
/* Says why the first stage cannot be shown. `heading` must outlive it. */
struct stage *failure_stage_create(struct box area, const char *heading, const char *message);

/* Tells the public nothing. */
struct stage *black_stage_create(struct box area);

bool stage_is_builtin(const struct stage *stage);
/* Lays one of these out for an output of another size. Any other stage is left alone. */
void builtin_stage_lay_out(struct stage *stage, struct box area);

#endif
