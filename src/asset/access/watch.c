#include "asset/access/watch.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/list.h"
#include "base/log.h"
#include "base/table.h"

/* One save can be several writes and renames, and an export several files. */
#define QUIET_TIME (100 * NS_PER_MS)

#define FILE_EVENTS (IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE)
#define FOLDER_EVENTS (IN_MOVE_SELF | IN_DELETE_SELF)

struct folder {
	struct list link;
	struct file_watch *watch;
	char *path;
	sd_event_source *source;
	json_t *names; /* a set */
};

struct file_watch {
	sd_event *loop;
	sd_event_source *timer;
	void (*changed)(void *data);
	void *data;
	struct list folders, old_folders;
	struct table by_path;
	struct file_access *access;
	struct save_listener listener;
	json_t *served; /* a set of the paths that the file server watches for us */
	bool has_warned;
};

static int handle_quiet(sd_event_source *timer, uint64_t now, void *data)
{
	struct file_watch *watch = data;
	watch->changed(watch->data);
	return 0;
}

static void note_save(struct file_watch *watch)
{
	sd_event_source_set_time_relative(watch->timer, QUIET_TIME / NS_PER_US);
	sd_event_source_set_enabled(watch->timer, SD_EVENT_ONESHOT);
}

/* An event with no name is of the folder itself, or says that the kernel has lost some. */
static int handle_event(sd_event_source *source, const struct inotify_event *event, void *data)
{
	struct folder *folder = data;
	if (event->len == 0 || json_object_get(folder->names, event->name))
		note_save(folder->watch);
	return 0;
}

static void destroy_folders(struct list *folders)
{
	list_for_each_safe(struct folder, folder, folders, link) {
		sd_event_source_disable_unref(folder->source);
		json_decref(folder->names);
		free(folder->path);
		free(folder);
	}
	list_init(folders);
}

/* Returns NULL and sets errno. */
static struct folder *need_folder(struct file_watch *watch, const char *path)
{
	struct folder *folder = table_get(&watch->by_path, path);
	if (folder)
		return folder;
	folder = xcalloc(1, sizeof(*folder));
	int result = sd_event_add_inotify(watch->loop, &folder->source, path,
	                                  FILE_EVENTS | FOLDER_EVENTS | IN_ONLYDIR, handle_event,
	                                  folder);
	if (result < 0) {
		free(folder);
		errno = -result;
		return NULL;
	}
	folder->watch = watch;
	folder->names = json_object();
	folder->path = xstrdup(path);
	list_append(&watch->folders, &folder->link);
	table_put(&watch->by_path, folder->path, folder);
	return folder;
}

/* If its folder is missing, it is the coming of that folder that is awaited. */
static bool watch_name(struct file_watch *watch, const char *path, struct error *error)
{
	char *parent = xstrdup(path), *slash;
	struct folder *folder;
	do {
		slash = strrchr(parent, '/');
		*slash = '\0';
		folder = need_folder(watch, *parent ? parent : "/");
	} while (!folder && *parent && (errno == ENOENT || errno == ENOTDIR));

	if (folder)
		json_object_set_new_nocheck(folder->names, slash + 1, json_true());
	else
		error_format(error, "%s",
		             errno == ENOSPC ? "too many watches; raise fs.inotify.max_user_watches"
		                             : strerror(errno));
	free(parent);
	return folder;
}

static bool is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* On a board with no battery for its clock, old files may lie in the future. */
static bool was_saved_since(const char *path, struct timespec time)
{
	struct stat file;
	struct timespec now;
	return stat(path, &file) == 0 && clock_gettime(CLOCK_REALTIME, &now) == 0 &&
	       is_before(time, file.st_ctim) && is_before(file.st_ctim, now);
}

static bool watch_place(struct file_watch *watch, const char *path, struct timespec read_at,
                        struct error *error)
{
	/* A symbolic link can be pointed elsewhere, and what it points at can be saved. */
	struct stat file;
	bool is_link = lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
	char *target = is_link ? realpath(path, NULL) : NULL;
	bool ok = watch_name(watch, path, error) && (!target || watch_name(watch, target, error));
	free(target);
	if (ok && was_saved_since(path, read_at))
		note_save(watch);
	return ok;
}

/* A link may lead to a folder that we cannot watch. */
static bool is_in_plain_sight(const char *place)
{
	struct stat file;
	return lstat(place, &file) == 0 && S_ISREG(file.st_mode);
}

static void handle_served_save(struct save_listener *listener, const char *path)
{
	struct file_watch *watch = CONTAINER_OF(listener, struct file_watch, listener);
	if (json_object_get(watch->served, path))
		note_save(watch);
}

bool file_watch_can_see(const struct file_access *access, const char *path)
{
	char *place = file_access_locate(access, path);
	bool has_place = place;
	free(place);
	return has_place;
}

void file_watch_add(struct file_watch *watch, const char *path, struct timespec read_at)
{
	struct error error;
	char *place = file_access_locate(watch->access, path);
	struct file_client *client = file_access_client(watch->access);
	bool is_watched = place && watch_place(watch, place, read_at, &error);
	if (client && !(is_watched && is_in_plain_sight(place))) {
		char *full = file_access_full_path(watch->access, path);
		if (!json_object_get(watch->served, full))
			file_client_watch(client, &watch->listener, full);
		json_object_set_new_nocheck(watch->served, full, json_true());
		free(full);
	} else if (place && !is_watched && !watch->has_warned) {
		log_info("%s will not be reloaded on save: cannot watch its folder: %s", path,
		         error.message);
		watch->has_warned = true;
	}
	free(place);
}

void file_watch_begin(struct file_watch *watch)
{
	json_object_clear(watch->served);
	list_for_each_safe(struct folder, folder, &watch->folders, link) {
		table_remove(&watch->by_path, folder->path);
		list_remove(&folder->link);
		list_append(&watch->old_folders, &folder->link);
	}
}

void file_watch_end(struct file_watch *watch)
{
	destroy_folders(&watch->old_folders);
}

struct file_watch *file_watch_create(sd_event *loop, struct file_access *access,
                                     void (*changed)(void *data), void *data)
{
	struct file_watch *watch = xcalloc(1, sizeof(*watch));
	*watch = (struct file_watch){
		.loop = loop,
		.changed = changed,
		.data = data,
		.access = file_access_ref(access),
		.listener.saved = handle_served_save,
		.served = json_object(),
	};
	list_init(&watch->listener.link);
	list_init(&watch->folders);
	list_init(&watch->old_folders);
	if (sd_event_add_time(loop, &watch->timer, CLOCK_MONOTONIC, UINT64_MAX, 1, handle_quiet,
	                      watch) < 0)
		abort(); /* out of memory */
	return watch;
}

void file_watch_destroy(struct file_watch *watch)
{
	if (!watch)
		return;
	table_finish(&watch->by_path);
	destroy_folders(&watch->folders);
	sd_event_source_disable_unref(watch->timer);
	list_remove(&watch->listener.link);
	json_decref(watch->served);
	file_access_unref(watch->access);
	free(watch);
}
