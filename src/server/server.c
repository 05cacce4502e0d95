#include "server/server.h"

#include "base/loop.h"
#include "ipc/ipc.h"

static void handle_commit(void *data)
{
	struct server *server = data;
	server->committed_journal = server->scene->journal_number;
	server->settled(server, true);
}

void server_init(struct server *server)
{
	server->scene->hooks = (struct scene_hooks){ loop_yield, handle_commit, server };
	list_init(&server->sessions);
	list_init(&server->reloads);
	list_init(&server->stage_seekers);
	job_queue_init(&server->long_lines, asset_loader_workers(server->loader));
	job_queue_init(&server->screenshots, asset_loader_workers(server->loader));
}

/* The clock's own timer has to wait, since it reaches every stage. */
static void run_frames(void *clock)
{
	scene_clock_catch_up_seen(clock);
	loop_run_frames();
}

static void guard_scene(void *data)
{
	struct server *server = data;
	scene_look_back(server->scene, run_frames, server->clock);
}

int server_run(struct server *server)
{
	return loop_run(server->loop, guard_scene, server);
}

void server_finish(struct server *server)
{
	/* The program that has been lent the card keeps it, though its connection ends here. */
	server->session_closed = NULL;
	ipc_server_destroy(server->ipc);
	if (!server->loader)
		return;
	job_queue_finish(&server->long_lines);
	job_queue_finish(&server->screenshots);
}

void server_settle(struct server *server, bool keep)
{
	bool has_changes = server->scene->journal.count > 0;
	(keep ? scene_commit : scene_roll_back)(server->scene);
	if (has_changes && !keep)
		server->settled(server, false);
}
