#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include "scanstage/client.h"

/* What the command needs beyond the library's interface. */

const char *client_socket_path(const struct scanstage *client);
/* If `name` is a regular file, later requests that name it get that file, even once it is gone. */
void client_hold_file(struct scanstage *client, const char *name);
/* Has files served by a process, which outlives this one, and not by a thread. */
void client_serve_files_from_process(struct scanstage *client);

#endif
