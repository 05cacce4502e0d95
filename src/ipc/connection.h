#ifndef IPC_CONNECTION_H
#define IPC_CONNECTION_H

#include "base/list.h"
#include "ipc/ipc.h"

/* A server's connections and what they share. Each leaves it by itself when it ends. */
struct connection_set {
	sd_event *loop;
	struct ipc_handlers handlers;
	void *data;
	struct list connections;
	size_t count;
};

/* Takes over `socket`, also when it fails and returns a negative errno. */
int connection_set_add(struct connection_set *set, int socket);
void connection_set_close_all(struct connection_set *set);

#endif
