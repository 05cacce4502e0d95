#include "command/server.h"

#include "command/events.h"
#include "command/reload.h"
#include "command/schedule.h"
#include "command/session.h"

bool server_start(struct server *server, sd_event *loop, const char *socket, struct error *error)
{
	list_init(&server->sessions);
	list_init(&server->reloads);
	server->loop = loop;
	events_listen(server);
	server->schedule = schedule_create(server, error);
	if (!server->schedule)
		return false;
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
	ipc_server_destroy(server->ipc);
	schedule_destroy(server->schedule);
	if (server->loop)
		reloads_finish(server);
}

void server_commit(struct server *server)
{
	scene_commit(server->scene);
	reloads_prune(server);
	schedule_scene_changed(server->schedule);
	screen_scene_changed(server->screen, server->scene);
}
