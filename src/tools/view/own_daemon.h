#ifndef TOOLS_VIEW_OWN_DAEMON_H
#define TOOLS_VIEW_OWN_DAEMON_H

#include "base/error.h"

/* A headless scanstaged that shows one stage file, and does not outlive this process. */
struct own_daemon;

/*
 * Returns once it listens. `flags`, which ends with NULL, are more of its options. With a NULL
 * `socket_path` the socket is in a new private folder. Call it before there are threads.
 */
struct own_daemon *own_daemon_create(const char *stage_file, const char *socket_path,
                                     char *const *flags, struct error *error);
void own_daemon_destroy(struct own_daemon *daemon);

const char *own_daemon_socket(const struct own_daemon *daemon);
/* `status` is then 0 if it ended in good order. */
bool own_daemon_has_ended(struct own_daemon *daemon, int *status);

#endif
