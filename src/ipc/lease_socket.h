#ifndef IPC_LEASE_SOCKET_H
#define IPC_LEASE_SOCKET_H

#include <sys/types.h>
#include <systemd/sd-event.h>

#include "base/error.h"

/* The daemon's side of base/lease_protocol.h. */
struct lease_socket;

struct lease_handlers {
	/* Returns a descriptor for the socket to pass on and close, or -1. */
	int (*open)(void *data, dev_t card);
	/* Returns whether the program has been given the card. */
	bool (*want_card)(void *data, const char *reason);
	/* All such programs have ended. */
	void (*card_returned)(void *data);
};

/* Uses a copy of `listener`. */
struct lease_socket *lease_socket_create(sd_event *loop, int listener, const char *token,
                                         const struct lease_handlers *handlers, void *data,
                                         struct error *error);
/* Takes NULL. */
void lease_socket_destroy(struct lease_socket *socket);

#endif
