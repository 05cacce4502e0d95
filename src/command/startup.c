#include "command/startup.h"

#include "base/log.h"
#include "command/load.h"
#include "command/reload.h"
#include "command/schedule.h"
#include "scene/core/builtin.h"

struct startup {
	struct request request; /* of no session */
	char *folder;
	const char *path;
	bool watch;
	struct stage *loading; /* NULL once it is over */
};

static struct startup *startup_of(struct request_files *files)
{
	return CONTAINER_OF(files, struct startup, request.files);
}

static void show_progress(struct request_files *files)
{
	struct startup *startup = startup_of(files);
	loading_stage_set_progress(startup->loading,
	                           1 - (double)files->loading / (double)files->by_key.count);
	schedule_scene_changed(startup->request.display->schedule);
}

static void conclude(struct startup *startup, struct stage *stage)
{
	struct server *server = startup->request.server;
	/* Other references are the screen's or a push's, which a client's `show` drops. */
	if (startup->loading->object.references > 1)
		schedule_replace_bottom(startup->request.display->schedule, stage);
	object_unref(&startup->loading->object);
	startup->loading = NULL;
	request_files_finish(&startup->request.files);

	server->holds -= server->clock->manual;
	list_for_each(struct session, session, &server->sessions, link)
		session_wake(session);
}

static void fail(struct startup *startup)
{
	const char *message = startup->request.error.message;
	log_error("%s", message);
	struct box area = screen_area(startup->request.display->screen);
	struct stage *stage = failure_screen_create(area.width, area.height,
	                                            "The stage could not be loaded", message);
	if (startup->watch)
		reload_until_sound(&startup->request, 0, startup->path, stage);
	conclude(startup, stage);
	object_unref(&stage->object);
}

/* A client or another display has made a stage of the same name meanwhile. */
static void give_way(struct startup *startup, const struct stage *stage)
{
	struct scene *scene = startup->request.server->scene;
	char *name = xstrdup(stage->object.name);
	scene_roll_back(scene);
	conclude(startup, (struct stage *)scene_find(scene, name, NULL));
	free(name);
}

static void try_loading(struct request_files *files)
{
	struct startup *startup = startup_of(files);
	struct server *server = startup->request.server;
	const struct table *stages = &server->scene->root->children_by_name;
	size_t stages_before = stages->count;
	struct stage *stage;
	if (!load_try(&startup->request, startup->path, NULL, &stage)) {
		fail(startup);
	} else if (!stage) {
		show_progress(files);
	} else if (stages->count == stages_before) {
		give_way(startup, stage);
	} else {
		server_commit(server);
		if (startup->watch)
			reload_on_save(&startup->request, 0, startup->path, stage);
		conclude(startup, stage);
	}
}

struct startup *startup_create(struct display *display, const char *folder, const char *path,
                               bool watch)
{
	struct startup *startup = xcalloc(1, sizeof(*startup));
	struct server *server = display->server;
	struct box area = screen_area(display->screen);
	startup->folder = xstrdup(folder);
	startup->path = path;
	startup->watch = watch;
	startup->loading = loading_stage_create(area.width, area.height);
	screen_show(display->screen, startup->loading, NULL, NULL);
	server->holds += server->clock->manual;

	struct request_files *files = &startup->request.files;
	startup->request.server = server;
	startup->request.display = display;
	startup->request.is_trusted = true;
	request_files_init(files, server->loader, startup->folder, try_loading);
	files->progress = show_progress;
	try_loading(files);
	return startup;
}

void startup_destroy(struct startup *startup)
{
	if (!startup)
		return;
	request_files_finish(&startup->request.files);
	object_unref((struct object *)startup->loading);
	free(startup->folder);
	free(startup);
}
