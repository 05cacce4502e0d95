/* What one request may cost. Each of these sets the request's error if it returns false. */
#ifndef COMMAND_ALLOWANCE_H
#define COMMAND_ALLOWANCE_H

#include "command/request.h"

/* Counts work that the request is about to do, in changes to one property. */
bool request_may_change(struct request *request, size_t changes);
/* The same for going through the long lists that the object may have. */
bool request_may_examine(struct request *request, const struct object *object);
/* Whether it may leave about `bytes` more behind. */
bool request_may_keep(struct request *request, size_t bytes);
/* Both, as far as a value costs more than any other: `json` is what it was read from. */
bool request_may_set(struct request *request, const struct property *property, const json_t *json);

/* Whether there is texture memory for the picture from `path`. NULL is one that still loads. */
bool request_may_draw(struct request *request, const char *path, struct image *image);
/* The same for the stage's canvas, on each screen that shows it or the stage it replaces. */
bool request_may_resize(struct request *request, const struct stage *stage);

#endif
