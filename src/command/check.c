#include "command/check.h"

#include "command/load.h"

struct check {
	struct request request; /* of no session */
	const char *path;
	bool ended, passed;
};

static void try_checking(struct request_files *files)
{
	struct check *check = CONTAINER_OF(files, struct check, request.files);
	struct server *server = check->request.server;
	struct stage *stage;
	check->passed = load_try(&check->request, check->path, NULL, &stage);
	if (check->passed && !stage)
		return;
	scene_roll_back(server->scene);
	request_files_finish(files);
	check->ended = true;
	sd_event_exit(server->loop, 0);
}

bool check_stage_file(struct server *server, const char *folder, const char *path,
                      struct error *error)
{
	struct check check = { .request = { .server = server, .is_trusted = true }, .path = path };
	request_files_init(&check.request.files, server->loader, folder, try_checking);
	try_checking(&check.request.files);
	sd_event_loop(server->loop);
	request_files_finish(&check.request.files);
	if (!check.ended)
		return error_set(error, "%s: the check was interrupted", path);
	*error = check.request.error;
	return check.passed;
}
