#include "asset/access/watch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/list.h"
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
	ARRAY(char *) names;
	struct table by_name;
};

struct file_watch {
	sd_event *loop;
	sd_event_source *timer;
	void (*changed)(void *data);
	void *data;
	struct list folders, old_folders;
	struct table by_path;
};

static int handle_quiet(sd_event_source *timer, uint64_t now, void *data)
{
	struct file_watch *watch = data;
	watch->changed(watch->data);
	return 0;
}

void file_watch_touch(struct file_watch *watch)
{
	sd_event_source_set_time_relative(watch->timer, QUIET_TIME / NS_PER_US);
	sd_event_source_set_enabled(watch->timer, SD_EVENT_ONESHOT);
}

/* An event with no name is of the folder itself, or says that the kernel has lost some. */
static int handle_event(sd_event_source *source, const struct inotify_event *event, void *data)
{
	struct folder *folder = data;
	if (event->len == 0 || table_get(&folder->by_name, event->name))
		file_watch_touch(folder->watch);
	return 0;
}

static void destroy_folders(struct list *folders)
{
	list_for_each_safe(struct folder, folder, folders, link) {
		sd_event_source_disable_unref(folder->source);
		table_finish(&folder->by_name);
		array_for_each(name, &folder->names)
			free(*name);
		array_finish(&folder->names);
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

	if (!folder) {
		error_format(error, "%s",
		             errno == ENOSPC ? "too many watches; raise fs.inotify.max_user_watches"
		                             : strerror(errno));
	} else if (!table_get(&folder->by_name, slash + 1)) {
		char *name = xstrdup(slash + 1);
		*array_push(&folder->names) = name;
		table_put(&folder->by_name, name, name);
	}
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

bool file_watch_add(struct file_watch *watch, const char *path, struct timespec read_at,
                    struct error *error)
{
	/* A symbolic link can be pointed elsewhere, and what it points at can be saved. */
	struct stat file;
	bool is_link = lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
	char *target = is_link ? realpath(path, NULL) : NULL;
	bool ok = watch_name(watch, path, error) && (!target || watch_name(watch, target, error));
	free(target);
	if (ok && was_saved_since(path, read_at))
		file_watch_touch(watch);
	return ok;
}

void file_watch_begin(struct file_watch *watch)
{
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

struct file_watch *file_watch_create(sd_event *loop, void (*changed)(void *data), void *data)
{
	struct file_watch *watch = xcalloc(1, sizeof(*watch));
	*watch = (struct file_watch){ .loop = loop, .changed = changed, .data = data };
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
	free(watch);
}
