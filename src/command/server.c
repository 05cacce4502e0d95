#include "command/server.h"

#include "command/display.h"
#include "command/reload.h"
#include "command/session.h"

bool server_start(struct server *server, sd_event *loop, const char *socket, struct error *error)
{
	list_init(&server->sessions);
	list_init(&server->reloads);
	list_init(&server->displays);
	errand_queue_init(&server->long_lines, asset_loader_workers(server->loader));
	errand_queue_init(&server->screenshots, asset_loader_workers(server->loader));
	server->loop = loop;
	if (!socket)
		return true;
	server->ipc = ipc_server_create(loop, socket, &session_handlers, server, error);
	return server->ipc;
}

bool server_adopt_socket(struct server *server, int socket, struct error *error)
{
	server->ipc = ipc_server_adopt(server->loop, socket, &session_handlers, server, error);
	return server->ipc;
}

void server_stop(struct server *server)
{
	if (!server->loop)
		return;
	/* The borrower keeps the card, though its connection ends here. */
	server->loan.holder = NULL;
	ipc_server_destroy(server->ipc);
	errand_queue_finish(&server->long_lines);
	errand_queue_finish(&server->screenshots);
	reloads_finish(server);
	list_for_each_safe(struct display, display, &server->displays, link)
		display_destroy(display);
}

void server_commit(struct server *server)
{
	scene_commit(server->scene);
	reloads_prune(server);
	displays_scene_changed(server);
}
