#include "asset/access/watch.h"

#include <errno.h>
#include <unistd.h>

#include "asset/access/notifier.h"
#include "asset/access/regular_file.h"
#include "asset/workers.h"
#include "base/array.h"
#include "base/log.h"
#include "base/timer.h"

/* One save can be several writes and renames, and an export several files. */
#define QUIET_TIME (100 * NS_PER_MS)
/* After this, the next whole file is enough. After twice this, anything is. */
#define LONGEST_WAIT (400 * NS_PER_MS)
/* A reading is left to end, or files that are saved faster than they decode would never show. */
#define LONGEST_READING (10 * NS_PER_SECOND)
#define MANY_FILES 64
/* For files on a network, where inotify hears nothing of another machine's saves. */
#define POLL_PERIOD NS_PER_SECOND

struct watched_file {
	char *path;
	char *places[2]; /* as file_access_locate and file_access_locate_spare give them */
	bool was_read;
	struct file_stamp read_as;

	/* What the worker finds. */
	struct file_stamp stamp;
	bool is_missing;
	int fault; /* an errno, if it cannot be watched */
};

/* A worker's look at the files. Nothing else here touches the disk. */
struct survey {
	struct task task;
	struct file_watch *watch; /* unless the task is cancelled */
	struct notifier *notifier;
	int descriptor;
	struct file_access *access;
	ARRAY(struct watched_file) files;
	json_t *marks;
	bool is_remote;
};

/* One at a time, or a mount that dies would take a worker for each watch on it. */
static const struct survey *polling;

struct file_watch {
	struct asset_loader *loader;
	struct file_access *access;
	void (*changed)(void *data);
	void *data;
	struct survey *next, *running, *resting; /* the last waits for `poll_timer` */
	struct notifier_listener local;
	struct save_listener remote;
	json_t *served; /* a set of the paths that the file server watches for us */
	sd_event_source *timer, *poll_timer;
	int64_t first_change, reading_until; /* 0 if there is none */
	bool has_warned, polls;
};

static void survey_destroy(struct survey *survey)
{
	if (!survey)
		return;
	array_for_each(file, &survey->files) {
		free(file->path);
		free(file->places[0]);
		free(file->places[1]);
	}
	array_finish(&survey->files);
	file_access_unref(survey->access);
	free(survey);
}

static void stop_survey(struct file_watch *watch)
{
	if (watch->running)
		workers_cancel(asset_loader_workers(watch->loader), &watch->running->task);
	survey_destroy(watch->resting);
	watch->running = watch->resting = NULL;
	sd_event_source_set_enabled(watch->poll_timer, SD_EVENT_OFF);
}

static int handle_poll_timer(sd_event_source *timer, uint64_t time, void *data)
{
	struct file_watch *watch = data;
	if (polling) {
		start_timer(timer, QUIET_TIME);
		return 0;
	}
	polling = watch->running = watch->resting;
	watch->resting = NULL;
	workers_submit(asset_loader_workers(watch->loader), &watch->running->task);
	return 0;
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *data)
{
	struct file_watch *watch = data;
	if (monotonic_now() < watch->reading_until) {
		start_timer(timer, QUIET_TIME);
		return 0;
	}
	stop_survey(watch);
	watch->first_change = 0;
	watch->reading_until = monotonic_now() + LONGEST_READING;
	watch->changed(watch->data);
	return 0;
}

static void note_change(struct file_watch *watch, bool is_whole)
{
	int64_t now = monotonic_now();
	if (!watch->first_change)
		watch->first_change = now;
	int64_t left = watch->first_change + (is_whole ? 1 : 2) * LONGEST_WAIT - now;
	start_timer(watch->timer, MAX(MIN(left, QUIET_TIME), 0));
}

static void handle_local_change(struct notifier_listener *listener, bool is_whole)
{
	note_change(CONTAINER_OF(listener, struct file_watch, local), is_whole);
}

static void handle_served_save(struct save_listener *listener, const char *path)
{
	struct file_watch *watch = CONTAINER_OF(listener, struct file_watch, remote);
	if (json_object_get(watch->served, path))
		note_change(watch, true);
}

static void survey_file(struct survey *survey, struct watched_file *file)
{
	const char *place = file->places[0], *spare = file->places[1];
	file->fault = place ? notifier_trace(survey->descriptor, place, survey->marks) : 0;
	if (spare)
		file->fault = notifier_trace(survey->descriptor, spare, survey->marks);

	struct stat status;
	int descriptor = file_access_open(survey->access, file->path, &(struct error){ 0 });
	bool is_open = descriptor >= 0 && fstat(descriptor, &status) == 0;
	file->stamp = is_open ? file_stamp_of(&status) : (struct file_stamp){ 0 };
	file->is_missing = !is_open && place && stat(place, &status) < 0 && errno == ENOENT;
	survey->is_remote = survey->is_remote || (is_open && file_is_remote(descriptor));
	if (descriptor >= 0)
		close(descriptor);
}

static void run_survey(struct task *task)
{
	struct survey *survey = CONTAINER_OF(task, struct survey, task);
	survey->marks = json_object();
	array_for_each(file, &survey->files)
		if (!task->cancelled)
			survey_file(survey, file);
}

static void take_finding(struct file_watch *watch, struct watched_file *file)
{
	struct file_client *client = file_access_client(watch->access);
	bool is_open = !file_stamp_equal(file->stamp, (struct file_stamp){ 0 });
	/* A sandbox may hide from us what the file server can see. */
	bool is_sure = is_open || (file->is_missing && !client);
	if (file->was_read && is_sure && !file_stamp_equal(file->stamp, file->read_as))
		note_change(watch, false);
	if (is_sure) {
		file->was_read = true;
		file->read_as = file->stamp;
	}

	if (client && (!is_open || file->fault)) {
		char *full = file_access_full_path(watch->access, file->path);
		if (!json_object_get(watch->served, full))
			file_client_watch(client, &watch->remote, full);
		json_object_set_new_nocheck(watch->served, full, json_true());
		free(full);
	} else if (file->fault && !watch->has_warned && !file_access_copies(watch->access)) {
		log_info("%s will not be reloaded on save: cannot watch its folder: %s", file->path,
		         file->fault == ENOSPC
		                 ? "too many watches; raise fs.inotify.max_user_watches"
		                 : strerror(file->fault));
		watch->has_warned = true;
	}
}

static void finish_survey(struct task *task)
{
	struct survey *survey = CONTAINER_OF(task, struct survey, task);
	json_t *marks = survey->marks;
	survey->marks = NULL;
	if (polling == survey)
		polling = NULL;
	if (task->cancelled) {
		notifier_drop(survey->notifier, marks);
		survey_destroy(survey);
		return;
	}

	struct file_watch *watch = survey->watch;
	json_object_clear(watch->served);
	array_for_each(file, &survey->files)
		take_finding(watch, file);
	watch->polls |= survey->is_remote; /* even once its files have been deleted */
	if (notifier_listen(survey->notifier, &watch->local, marks)) {
		workers_submit(asset_loader_workers(watch->loader), task);
		return;
	}
	watch->running = NULL;
	if (watch->polls) {
		watch->resting = survey;
		start_timer(watch->poll_timer, POLL_PERIOD);
	} else {
		survey_destroy(survey);
	}
}

bool file_watch_can_see(const struct file_access *access, const char *path)
{
	char *place = file_access_locate(access, path);
	bool has_place = place;
	free(place);
	return has_place;
}

void file_watch_add(struct file_watch *watch, const char *path, const struct file_stamp *read_as)
{
	if (!watch->next)
		watch->next = xcalloc(1, sizeof(*watch->next));
	*array_push(&watch->next->files) = (struct watched_file){
		.path = xstrdup(path),
		.places = { file_access_locate(watch->access, path),
		            file_access_locate_spare(watch->access, path) },
		.was_read = read_as,
		.read_as = read_as ? *read_as : (struct file_stamp){ 0 },
	};
}

void file_watch_commit(struct file_watch *watch)
{
	stop_survey(watch);
	watch->reading_until = 0;
	struct survey *survey = watch->running = watch->next;
	watch->next = NULL;
	if (!survey)
		return;
	survey->task.run = run_survey;
	survey->task.finish = finish_survey;
	survey->task.owner = watch;
	survey->task.slow = survey->files.count > MANY_FILES;
	survey->watch = watch;
	survey->notifier = asset_loader_notifier(watch->loader);
	survey->descriptor = notifier_descriptor(survey->notifier);
	survey->access = file_access_ref(watch->access);
	workers_submit(asset_loader_workers(watch->loader), &survey->task);
}

struct file_watch *file_watch_create(sd_event *loop, struct asset_loader *loader,
                                     struct file_access *access, void (*changed)(void *data),
                                     void *data)
{
	struct file_watch *watch = xcalloc(1, sizeof(*watch));
	*watch = (struct file_watch){
		.loader = loader,
		.access = file_access_ref(access),
		.changed = changed,
		.data = data,
		.local.changed = handle_local_change,
		.remote.saved = handle_served_save,
		.served = json_object(),
	};
	list_init(&watch->local.link);
	list_init(&watch->remote.link);
	watch->timer = add_timer(loop, handle_timer, watch);
	watch->poll_timer = add_timer(loop, handle_poll_timer, watch);
	return watch;
}

void file_watch_destroy(struct file_watch *watch)
{
	if (!watch)
		return;
	stop_survey(watch);
	survey_destroy(watch->next);
	notifier_listen(asset_loader_notifier(watch->loader), &watch->local, NULL);
	sd_event_source_disable_unref(watch->timer);
	sd_event_source_disable_unref(watch->poll_timer);
	list_remove(&watch->remote.link);
	json_decref(watch->served);
	file_access_unref(watch->access);
	free(watch);
}
