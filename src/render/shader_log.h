#ifndef RENDER_SHADER_LOG_H
#define RENDER_SHADER_LOG_H

#include "base/error.h"

/* The line number given to what is declared for a client: past the end of any code. */
#define DECLARATIONS_LINE 100000

/* Turns the driver's log of a client's shader into one line, such as "line 3: `x' undeclared". */
void shader_log_tidy(struct error *error);

#endif
