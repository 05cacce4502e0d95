#ifndef CLIENT_REQUEST_LINE_H
#define CLIENT_REQUEST_LINE_H

#include <jansson.h>

#include "base/error.h"

/*
 * A request as it is sent, with its line end, to free(). An `id` of 0 makes a notification.
 * `params` may be NULL, and stays the caller's. Returns NULL and says why in `error`.
 */
char *request_line(json_int_t id, const char *method, json_t *params, struct error *error);

#endif
