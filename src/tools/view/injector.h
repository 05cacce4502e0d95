#ifndef TOOLS_VIEW_INJECTOR_H
#define TOOLS_VIEW_INJECTOR_H

#include <jansson.h>

/* A thread that sends `inject`. It has its own connection, so input never waits for a picture. */
struct injector;

/* Borrows `socket_path`. */
struct injector *injector_create(const char *socket_path);
/* First gives what is queued a moment to go out. */
void injector_destroy(struct injector *injector);

/* Takes `params`, and never blocks. They are dropped if there is no daemon. */
void injector_send(struct injector *injector, json_t *params);

#endif
