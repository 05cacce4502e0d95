#ifndef IPC_LISTENER_H
#define IPC_LISTENER_H

#include <sys/stat.h>
#include <sys/un.h>

#include "base/error.h"

/* A listening socket that does not block, and its file. */
struct listener {
	int socket;
	struct sockaddr_un address;
	struct stat file; /* zeroed unless listener_init has made the file */
};

bool listener_init(struct listener *listener, const char *path, struct error *error);
/* Removes the file that listener_init made, unless another has taken its place. */
void listener_finish(struct listener *listener);

#endif
