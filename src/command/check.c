#include "command/check.h"

#include "command/binding.h"
#include "command/load.h"

struct checked_file {
	char *path;
	const char *named_by; /* the file whose binding leads to it; NULL for the first */
};

struct check {
	struct request request; /* of no session */
	ARRAY(struct checked_file) files;
	size_t current;
	json_t *seen; /* a set of real paths, since files lead back to one another */
	bool ended, passed;
};

static void add_file(void *data, const char *path)
{
	struct check *check = data;
	char *real = realpath(path, NULL);
	if (!real || !json_object_get(check->seen, real)) {
		const char *named_by =
			check->files.count ? check->files.items[check->current].path : NULL;
		*array_push(&check->files) = (struct checked_file){ xstrdup(path), named_by };
	}
	if (real)
		json_object_set_new_nocheck(check->seen, real, json_true());
	free(real);
}

static void try_checking(struct request_files *files)
{
	struct check *check = CONTAINER_OF(files, struct check, request.files);
	struct server *server = check->request.server;
	do {
		struct checked_file file = check->files.items[check->current];
		struct stage *stage;
		check->passed = load_try(&check->request, file.path, NULL, &stage);
		if (check->passed && !stage)
			return;
		if (check->passed)
			bindings_visit_files(&stage->object, add_file, check);
		else if (file.named_by)
			error_add_context(&check->request.error, "%s: a binding", file.named_by);
		scene_roll_back(server->scene);
		request_files_finish(files);
	} while (check->passed && ++check->current < check->files.count);
	check->ended = true;
	sd_event_exit(server->loop, 0);
}

bool check_stage_file(struct server *server, const char *folder, const char *path,
                      struct error *error)
{
	struct check check = { .request = { .server = server, .is_trusted = true },
		               .seen = json_object() };
	add_file(&check, path);
	request_files_init(&check.request.files, server->loader, folder, try_checking);
	try_checking(&check.request.files);
	sd_event_loop(server->loop);
	request_files_finish(&check.request.files);
	array_for_each(file, &check.files)
		free(file->path);
	array_finish(&check.files);
	json_decref(check.seen);
	if (!check.ended)
		return error_set(error, "%s: the check was interrupted", path);
	*error = check.request.error;
	return check.passed;
}
