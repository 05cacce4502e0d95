#ifndef COMMAND_SERVER_H
#define COMMAND_SERVER_H

#include "asset/loader.h"
#include "frame/screen.h"
#include "ipc/ipc.h"

/* Speaks JSON-RPC on the socket, and carries requests out on the scene and the screen. */
struct server {
	struct scene *scene;
	struct scene_clock *clock;
	struct screen *screen;
	struct asset_loader *loader;
	const char *asset_folder;
	bool refuses_shaders; /* that come over the socket */

	sd_event *loop;
	struct ipc_server *ipc;
	struct schedule *schedule;
	struct list sessions;
	struct list reloads;
	uint64_t last_serial; /* of sessions and requests */
	uint64_t last_show;   /* the serial of the latest `show` that was accepted */
	bool holds_requests;  /* until the first stage is in */
};

/* The caller sets the members before `loop`, which are borrowed, and zeroes the rest. With no
 * `socket` it has no clients. */
bool server_start(struct server *server, sd_event *loop, const char *socket, struct error *error);
void server_stop(struct server *server);
/* For a server that started with no socket. Takes over one that listens already. */
bool server_adopt_socket(struct server *server, int socket, struct error *error);

/* Keeps the scene's journalled changes, and lets the screen catch up with them. */
void server_commit(struct server *server);

#endif
