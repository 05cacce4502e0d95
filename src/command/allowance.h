/* What one request may cost. Each of these sets the request's error if it returns false. */
#ifndef COMMAND_ALLOWANCE_H
#define COMMAND_ALLOWANCE_H

#include "command/request.h"

/* Counts work that the request is about to do, in changes to one property. */
bool request_may_change(struct request *request, size_t changes);
/* Whether it may leave about `bytes` more behind. */
bool request_may_keep(struct request *request, size_t bytes);
/* Both, as far as a value costs more than any other: `json` is what it was read from. */
bool request_may_set(struct request *request, const struct property *property, const json_t *json);

#endif
