#include "command/reload.h"

#include <sys/stat.h>

#include "asset/access/watch.h"
#include "base/log.h"
#include "command/events.h"
#include "command/load.h"
#include "command/schedule.h"
#include "command/value.h"

struct reload {
	struct list link;
	struct request request; /* of no session */
	struct file_access *access;
	struct file_watch *watch;
	struct borrowed_watch borrowed; /* for the files that only the client can see */
	char *folder, *path;
	struct stage *stage, *stand_in; /* one of the two */
	bool has_warned;
};

static void reload_destroy(struct reload *reload)
{
	list_remove(&reload->link);
	request_files_finish(&reload->request.files);
	file_watch_destroy(reload->watch);
	borrowed_watch_finish(&reload->borrowed);
	file_access_unref(reload->access);
	object_unref((struct object *)reload->stage);
	object_unref((struct object *)reload->stand_in);
	free(reload->folder);
	free(reload->path);
	free(reload);
}

/* A link may lead to a folder that we cannot watch. */
static bool is_in_plain_sight(const char *place)
{
	struct stat file;
	return lstat(place, &file) == 0 && S_ISREG(file.st_mode);
}

static void handle_borrowed_save(struct borrowed_watch *watch)
{
	file_watch_touch(CONTAINER_OF(watch, struct reload, borrowed)->watch);
}

static void watch_file(void *data, const char *path, struct timespec read_at)
{
	struct reload *reload = data;
	struct error error;
	char *place = file_access_locate(reload->access, path);
	struct borrower *borrower = file_access_borrower(reload->access);
	bool is_watched = place && file_watch_add(reload->watch, place, read_at, &error);
	if (borrower && !(is_watched && is_in_plain_sight(place))) {
		char *full = file_access_full_path(reload->access, path);
		borrowed_watch_add(&reload->borrowed, borrower, full);
		free(full);
	} else if (place && !is_watched && !reload->has_warned) {
		log_info("%s will not be reloaded on save: cannot watch its folder: %s", path,
		         error.message);
		reload->has_warned = true;
	}
	free(place);
}

static void watch_files(struct reload *reload, const struct request_files *files,
                        uint64_t first_ask)
{
	borrowed_watch_finish(&reload->borrowed);
	file_watch_begin(reload->watch);
	request_files_visit(files, first_ask, watch_file, reload);
	file_watch_end(reload->watch);
}

static void report_failure(struct reload *reload)
{
	const char *message = reload->request.error.message;
	log_client("reload: %s", message);
	events_publish(reload->request.server, EVENT_RELOAD_FAILED,
	               json_pack("{ss? so so}", "stage",
	                         reload->stage ? reload->stage->object.name : NULL, "file",
	                         text_to_json(reload->path), "message", text_to_json(message)));
}

static void take_stage(struct reload *reload, struct stage *stage)
{
	struct server *server = reload->request.server;
	object_unref((struct object *)reload->stage);
	reload->stage = object_ref(&stage->object);
	server_commit(server);
	/* Other references are the screen's or a push's, which a client's `show` drops. */
	if (reload->stand_in && reload->stand_in->object.references > 1)
		schedule_replace_bottom(request_display(&reload->request)->schedule, stage);
	object_unref((struct object *)reload->stand_in);
	reload->stand_in = NULL;

	log_info("reloaded %s", reload->path);
	events_publish(server, EVENT_STAGE_RELOADED,
	               json_pack("{ss so}", "stage", stage->object.name, "file",
	                         text_to_json(reload->path)));
}

static void try_reloading(struct request_files *files)
{
	struct reload *reload = CONTAINER_OF(files, struct reload, request.files);
	struct scene *scene = reload->request.server->scene;
	size_t stages_before = scene->root->children_by_name.count;
	struct stage *stage;
	bool ok = load_try(&reload->request, reload->path,
	                   reload->stage ? reload->stage->object.name : NULL, &stage);
	if (ok && !stage)
		return;
	if (ok && !reload->stage && scene->root->children_by_name.count == stages_before) {
		/* A client has taken the name while the file was unsound. */
		scene_roll_back(scene);
		reload_destroy(reload);
		return;
	}

	watch_files(reload, files, 0);
	if (ok)
		take_stage(reload, stage);
	else
		report_failure(reload);
	request_files_finish(files);
}

static void handle_save(void *data)
{
	struct reload *reload = data;
	struct request_files *files = &reload->request.files;
	request_files_finish(files);
	files->access = file_access_ref(reload->access);
	try_reloading(files);
}

/* NULL if the file is known only by a descriptor, so that there is no folder to watch. */
static struct reload *reload_create(struct request *request, uint64_t first_ask, const char *path)
{
	struct file_access *access = file_access_renew(request->files.access);
	char *place = file_access_locate(access, path);
	if (!place) {
		file_access_unref(access);
		return NULL;
	}
	free(place);

	struct server *server = request->server;
	struct reload *reload = xcalloc(1, sizeof(*reload));
	reload->access = access;
	reload->folder = xstrdup(request->files.folder);
	reload->path = xstrdup(path);
	reload->request.server = server;
	reload->request.display = request->display;
	reload->request.is_trusted = request->is_trusted;
	request_files_init(&reload->request.files, server->loader, reload->folder, try_reloading);
	reload->watch = file_watch_create(server->loop, handle_save, reload);
	borrowed_watch_init(&reload->borrowed, handle_borrowed_save);
	watch_files(reload, &request->files, first_ask);
	list_append(&server->reloads, &reload->link);
	return reload;
}

void reload_on_save(struct request *request, uint64_t first_ask, const char *path,
                    struct stage *stage)
{
	struct reload *reload = reload_create(request, first_ask, path);
	if (reload)
		reload->stage = object_ref(&stage->object);
}

void reload_until_sound(struct request *request, uint64_t first_ask, const char *path,
                        struct stage *stand_in)
{
	struct reload *reload = reload_create(request, first_ask, path);
	if (reload)
		reload->stand_in = object_ref(&stand_in->object);
}

void reloads_prune(struct server *server)
{
	list_for_each_safe(struct reload, reload, &server->reloads, link)
		if (reload->stage && !reload->stage->object.parent)
			reload_destroy(reload);
}

void reloads_finish(struct server *server)
{
	list_for_each_safe(struct reload, reload, &server->reloads, link)
		reload_destroy(reload);
}
