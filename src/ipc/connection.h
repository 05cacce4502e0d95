#ifndef IPC_CONNECTION_H
#define IPC_CONNECTION_H

#include "ipc/ipc.h"
#include "ipc/usage.h"

/* A server's connections and what they share. Each leaves it by itself when it ends. */
struct connection_set {
	sd_event *loop;
	struct ipc_handlers handlers;
	void *data;
	struct usage usage;
};

/* Takes over `socket`, also when it fails and returns a negative errno. */
int connection_set_add(struct connection_set *set, int socket, pid_t process);
/* Ends the connection now, so not for use in a handler. `reason` is as for connection_say_why. */
void connection_evict(struct share *share, const char *reason);
void connection_set_close_all(struct connection_set *set);

/* The last line for a socket that is not served. `reason` must need no escaping in JSON. */
void connection_say_why(int socket, const char *reason);

#endif
