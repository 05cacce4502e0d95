#ifndef TOOLS_CLI_LEASE_H
#define TOOLS_CLI_LEASE_H

#include "client/wire.h"

/*
 * The borrower's side of a loan of the display. No call waits for an answer for more than a few
 * seconds, and a failure is only a warning, given once.
 */
struct lease {
	const char *socket_path;
	char *request;
	struct wire wire;
	enum {
		LEASE_WANTED, /* there is no daemon, or it has refused */
		LEASE_ASKED,
		LEASE_HELD,
	} state;
	bool has_warned;
};

/* Asks, and waits for the answer. Borrows `socket_path`. A NULL `output` is the main one. */
void lease_init(struct lease *lease, const char *socket_path, const char *output);
/* Gives the display back. */
void lease_finish(struct lease *lease);

/*
 * Waits until `descriptor` can be read. Meanwhile it asks again whenever the loan is not held, as
 * after a restart of the daemon.
 */
void lease_keep_until(struct lease *lease, int descriptor);

#endif
