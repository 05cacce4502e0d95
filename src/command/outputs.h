#ifndef COMMAND_OUTPUTS_H
#define COMMAND_OUTPUTS_H

#include <jansson.h>

#include "command/display.h"

/* An entry of the list that `outputs` gives. */
json_t *output_to_json(const struct display *display);

#endif
