#ifndef CLIENT_HANDOVER_H
#define CLIENT_HANDOVER_H

#include <jansson.h>

#include "client/file_server.h"
#include "client/wire.h"

/* The open files that go with one request, so that the daemon needs no rights to their folders. */
struct handover {
	int descriptors[WIRE_MAX_DESCRIPTORS];
	size_t count;
	bool has_server;
};

/*
 * Makes the paths in `params` absolute where they exist, opens them and lists them in its `files`.
 * If that may not be enough, it starts a file server too. Call handover_finish whether or not this
 * succeeds.
 */
bool handover_init(struct handover *handover, const char *method, json_t *params,
                   const json_t *held, enum file_server_kind server, struct error *error);
void handover_finish(struct handover *handover);

/* If `name` is a regular file, opens it now. `held` maps such names to their descriptors. */
void handover_hold(json_t *held, const char *name);
/* Closes them all, and drops the reference. */
void handover_release(json_t *held);

#endif
