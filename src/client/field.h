#ifndef CLIENT_FIELD_H
#define CLIENT_FIELD_H

#include <jansson.h>

/* Any value as one line of JSON, to free(). */
char *field_to_text(const json_t *value);

#endif
