#ifndef CLIENT_LENDER_H
#define CLIENT_LENDER_H

#include <jansson.h>

#include "base/error.h"

/*
 * Opens and watches files for a daemon that has no rights to them, on a socket that goes with one
 * request, until the daemon closes its end. docs/files.md has the messages.
 */
enum lender_kind {
	LENDER_NONE,
	LENDER_THREAD,  /* ends with the program */
	LENDER_PROCESS, /* outlives the program, which must have only one thread */
};

/* Whether the daemon on `connection` may lack our rights, and is one to be trusted with files. */
bool lender_suits(int connection);

/* Lends only what `roots` lead to; see reach.h. Returns the daemon's end of the socket, or -1. */
int lender_start(enum lender_kind kind, const json_t *roots, struct error *error);

#endif
