#ifndef CLIENT_FILE_SERVER_H
#define CLIENT_FILE_SERVER_H

#include <jansson.h>

#include "base/error.h"

/*
 * Opens and watches files for a daemon that has no rights to them, on a socket that goes with one
 * request, until the daemon closes its end. docs/files.md has the messages.
 */
enum file_server_kind {
	FILE_SERVER_NONE,
	FILE_SERVER_THREAD,  /* ends with the program */
	FILE_SERVER_PROCESS, /* outlives the program, which must have only one thread */
};

/* Whether the daemon on `connection` may lack our rights, and is one to be trusted with files. */
bool file_server_suits(int connection);

/* Serves only what `roots` lead to; see allowed_paths.h. Returns the daemon's end, or -1. */
int file_server_start(enum file_server_kind kind, const json_t *roots, struct error *error);

#endif
