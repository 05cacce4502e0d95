#include "asset/access/notifier.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/access/regular_file.h"
#include "base/alloc.h"

#define WHOLE_EVENTS (IN_CLOSE_WRITE | IN_MOVED_TO)
#define NAME_EVENTS (WHOLE_EVENTS | IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_DELETE | IN_MOVED_FROM)
#define FOLDER_EVENTS (IN_MOVE_SELF | IN_DELETE_SELF)

#define MARK_SIZE (NAME_MAX + 16)
#define DESCRIPTORS "/proc/self/fd/"

struct notifier {
	sd_event *loop;
	sd_event_source *source;
	struct list listeners;
	json_t *users; /* how many listeners have each folder's mark */
};

static void spell_mark(char mark[MARK_SIZE], int watch, const char *name)
{
	snprintf(mark, MARK_SIZE, "%d/%.*s", watch, NAME_MAX, name);
}

/* A folder that is only passed through wakes nobody for what is in it. */
static int add_mark(int descriptor, const char *folder, const char *name, json_t *marks)
{
	uint32_t events = FOLDER_EVENTS | (*name ? NAME_EVENTS : 0);
	int watch = inotify_add_watch(descriptor, *folder ? folder : "/",
	                              events | IN_MASK_ADD | IN_ONLYDIR | IN_EXCL_UNLINK);
	if (watch < 0)
		return errno;
	char mark[MARK_SIZE];
	spell_mark(mark, watch, "");
	json_object_set_new_nocheck(marks, mark, json_true());
	spell_mark(mark, watch, name);
	json_object_set_new_nocheck(marks, mark, json_true());
	return 0;
}

/* `folder` has no links in it, so that ".." after it means what it does to the kernel. */
static int trace(int descriptor, const char *folder, const char *path, int links, json_t *marks)
{
	char *entry = xstrdup(folder), *name = NULL;
	size_t length;
	struct stat file;
	do {
		if (name)
			add_mark(descriptor, entry, "", marks);
		path += strspn(path, "/");
		length = strlen(entry);
		char *deeper = xasprintf("%s/%.*s", entry, (int)strcspn(path, "/"), path);
		free(entry);
		entry = deeper;
		name = entry + length + 1;
		path += strlen(name);
	} while (*path && lstat(entry, &file) == 0 && S_ISDIR(file.st_mode));

	char *target = xcalloc(PATH_MAX, 1);
	bool is_link = readlink(entry, target, PATH_MAX - 1) > 0 && links < MAX_LINKS;
	entry[length] = '\0';
	int cause = add_mark(descriptor, entry, name, marks);
	if (is_link) {
		char *rest = xasprintf("%s%s", target, path);
		int later = trace(descriptor, *target == '/' ? "" : entry, rest, links + 1, marks);
		cause = cause ? cause : later;
		free(rest);
	}
	free(target);
	free(entry);
	return cause;
}

int notifier_trace(int descriptor, const char *path, json_t *marks)
{
	if (descriptor < 0)
		return -descriptor;
	/* A folder's descriptor leads where its link's text may not. */
	size_t start = strlen(DESCRIPTORS);
	start = strncmp(path, DESCRIPTORS, start) == 0 ? start + strcspn(path + start, "/") : 0;
	char *folder = xasprintf("%.*s", (int)start, path);
	int cause = trace(descriptor, folder, path + start, 0, marks);
	free(folder);
	return cause;
}

static void dispatch(struct notifier *notifier, const struct inotify_event *event)
{
	if (!event->len && !(event->mask & (FOLDER_EVENTS | IN_UNMOUNT | IN_Q_OVERFLOW)))
		return;
	char mark[MARK_SIZE];
	spell_mark(mark, event->wd, event->len ? event->name : "");
	list_for_each(struct notifier_listener, listener, &notifier->listeners, link)
		if (event->mask & IN_Q_OVERFLOW || json_object_get(listener->marks, mark))
			listener->changed(listener, event->mask & WHOLE_EVENTS);
}

static int handle_events(sd_event_source *source, int descriptor, uint32_t events, void *data)
{
	_Alignas(struct inotify_event) char buffer[4096];
	ssize_t length = read(descriptor, buffer, sizeof(buffer));
	for (ssize_t at = 0; at < length;) {
		const struct inotify_event *event = (const void *)&buffer[at];
		dispatch(data, event);
		at += (ssize_t)(sizeof(*event) + event->len);
	}
	return 0;
}

int notifier_descriptor(struct notifier *notifier)
{
	if (notifier->source)
		return sd_event_source_get_io_fd(notifier->source);
	int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (descriptor < 0)
		return -errno;
	int result = sd_event_add_io(notifier->loop, &notifier->source, descriptor, EPOLLIN,
	                             handle_events, notifier);
	if (result < 0) {
		close(descriptor);
		return result;
	}
	sd_event_source_set_io_fd_own(notifier->source, true);
	return descriptor;
}

static void count_users(struct notifier *notifier, json_t *marks, int change)
{
	const char *mark;
	json_t *unused;
	json_object_foreach(marks, mark, unused) {
		char *end;
		int watch = (int)strtol(mark, &end, 10);
		if (end[1])
			continue;
		json_int_t users =
			json_integer_value(json_object_get(notifier->users, mark)) + change;
		if (users > 0) {
			json_object_set_new(notifier->users, mark, json_integer(users));
		} else {
			json_object_del(notifier->users, mark);
			inotify_rm_watch(notifier_descriptor(notifier), watch);
		}
	}
}

bool notifier_listen(struct notifier *notifier, struct notifier_listener *listener, json_t *marks)
{
	bool has_new = false;
	const char *mark;
	json_t *unused;
	json_object_foreach(marks, mark, unused)
		has_new |= !json_object_get(listener->marks, mark);

	count_users(notifier, marks, 1);
	count_users(notifier, listener->marks, -1);
	json_decref(listener->marks);
	listener->marks = marks;
	list_remove(&listener->link);
	if (marks)
		list_append(&notifier->listeners, &listener->link);
	return has_new;
}

void notifier_drop(struct notifier *notifier, json_t *marks)
{
	count_users(notifier, marks, 0);
	json_decref(marks);
}

struct notifier *notifier_create(sd_event *loop)
{
	struct notifier *notifier = xcalloc(1, sizeof(*notifier));
	*notifier = (struct notifier){ .loop = loop, .users = json_object() };
	list_init(&notifier->listeners);
	return notifier;
}

void notifier_destroy(struct notifier *notifier)
{
	sd_event_source_disable_unref(notifier->source);
	json_decref(notifier->users);
	free(notifier);
}
