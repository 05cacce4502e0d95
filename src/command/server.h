#ifndef COMMAND_SERVER_H
#define COMMAND_SERVER_H

#include "asset/loader.h"
#include "command/errand.h"
#include "command/loan.h"
#include "frame/screen.h"
#include "ipc/ipc.h"

/* Speaks JSON-RPC on the socket, and carries requests out on the scene and the screens. */
struct server {
	struct scene *scene;
	struct scene_clock *clock;
	struct asset_loader *loader;
	const char *asset_folder;
	bool refuses_shaders; /* that come over the socket */

	sd_event *loop;
	struct ipc_server *ipc;
	struct list displays;
	struct screen *screen; /* of the first display, the main one */
	struct loan loan;
	struct controls *controls; /* NULL in one that only checks a file */
	struct list sessions;
	struct list reloads;
	struct errand_queue long_lines, screenshots;
	uint64_t last_serial; /* of sessions and requests */
	unsigned holds;       /* on requests: one for each first stage that is not in yet */
};

/* The caller sets the members before `loop`, which are borrowed, and zeroes the rest. With no
 * `socket` it has no clients. It needs a display before the loop runs. */
bool server_start(struct server *server, sd_event *loop, const char *socket, struct error *error);
void server_stop(struct server *server);
/* For a server that started with no socket. Takes over one that listens already. */
bool server_adopt_socket(struct server *server, int socket, struct error *error);

/* Keeps the scene's journalled changes, and lets the screens catch up with them. */
void server_commit(struct server *server);

#endif
