#include "asset/workers.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"

#define WORKERS 3
#define NICENESS 10

/* The queued tasks of one owner. It is freed when it is found empty. */
struct lane {
	struct list link;
	const void *owner;
	struct list tasks;
};

struct workers {
	pthread_t threads[WORKERS];
	int thread_count;
	int wakeup; /* an eventfd: `done` is not empty */
	sd_event_source *source;

	pthread_mutex_t lock; /* for all below, and each task's `link` and `queued` */
	pthread_cond_t work_arrived;
	struct list quick, slow; /* of lanes, the next to be served first */
	struct list done;
	int slow_running;
	bool stopping;
};

static struct task *take_first(struct list *tasks)
{
	if (list_is_empty(tasks))
		return NULL;
	struct task *task = CONTAINER_OF(tasks->next, struct task, link);
	list_remove(&task->link);
	task->queued = false;
	return task;
}

static struct lane *lane_for(struct list *lanes, const void *owner)
{
	list_for_each(struct lane, lane, lanes, link)
		if (lane->owner == owner)
			return lane;
	struct lane *lane = xcalloc(1, sizeof(*lane));
	lane->owner = owner;
	list_init(&lane->tasks);
	list_append(lanes, &lane->link);
	return lane;
}

static struct task *take_in_turn(struct list *lanes)
{
	list_for_each_safe(struct lane, lane, lanes, link) {
		struct task *task = take_first(&lane->tasks);
		list_remove(&lane->link);
		if (list_is_empty(&lane->tasks))
			free(lane);
		else
			list_append(lanes, &lane->link);
		if (task)
			return task;
	}
	return NULL;
}

static void free_lanes(struct list *lanes)
{
	list_for_each_safe(struct lane, lane, lanes, link)
		free(lane);
}

static void mark_done(struct workers *workers, struct task *task)
{
	if (list_is_empty(&workers->done))
		eventfd_write(workers->wakeup, 1);
	list_append(&workers->done, &task->link);
}

static struct task *wait_for_task(struct workers *workers)
{
	while (!workers->stopping) {
		struct task *task =
			workers->slow_running < WORKERS - 1 ? take_in_turn(&workers->slow) : NULL;
		if (task || (task = take_in_turn(&workers->quick))) {
			workers->slow_running += task->slow;
			return task;
		}
		pthread_cond_wait(&workers->work_arrived, &workers->lock);
	}
	return NULL;
}

static void *work(void *data)
{
	struct workers *workers = data;
	pthread_setname_np(pthread_self(), "asset");
	/* On Linux, each thread has a nice value of its own. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);

	pthread_mutex_lock(&workers->lock);
	for (struct task *task; (task = wait_for_task(workers));) {
		pthread_mutex_unlock(&workers->lock);
		task->run(task);
		pthread_mutex_lock(&workers->lock);
		workers->slow_running -= task->slow;
		mark_done(workers, task);
	}
	pthread_mutex_unlock(&workers->lock);
	return NULL;
}

/* Takes only what is done by now, so that busy workers cannot keep the loop here. */
static void finish_done_tasks(struct workers *workers)
{
	struct list done;
	pthread_mutex_lock(&workers->lock);
	list_insert_after(&workers->done, &done);
	list_remove(&workers->done);
	pthread_mutex_unlock(&workers->lock);

	for (struct task *task; (task = take_first(&done));)
		task->finish(task);
}

static int handle_wakeup(sd_event_source *source, int wakeup, uint32_t events, void *data)
{
	eventfd_t count;
	eventfd_read(wakeup, &count);
	finish_done_tasks(data);
	return 0;
}

/* Returns a negative errno if it fails. */
static int start(struct workers *workers, sd_event *loop)
{
	workers->wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (workers->wakeup < 0)
		return -errno;
	int result = sd_event_add_io(loop, &workers->source, workers->wakeup, EPOLLIN,
	                             handle_wakeup, workers);

	/* Workers inherit the mask, which leaves all signals to the event loop. */
	sigset_t all, previous;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	while (result >= 0 && workers->thread_count < WORKERS) {
		result = -pthread_create(&workers->threads[workers->thread_count], NULL, work,
		                         workers);
		workers->thread_count += result == 0;
	}
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	return result;
}

struct workers *workers_create(sd_event *loop, struct error *error)
{
	struct workers *workers = xcalloc(1, sizeof(*workers));
	pthread_mutex_init(&workers->lock, NULL);
	pthread_cond_init(&workers->work_arrived, NULL);
	list_init(&workers->quick);
	list_init(&workers->slow);
	list_init(&workers->done);

	int result = start(workers, loop);
	if (result < 0) {
		error_format(error, "cannot start the worker threads: %s", strerror(-result));
		workers_destroy(workers);
		return NULL;
	}
	return workers;
}

void workers_destroy(struct workers *workers)
{
	if (!workers)
		return;
	pthread_mutex_lock(&workers->lock);
	workers->stopping = true;
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_broadcast(&workers->work_arrived);
	for (int i = 0; i < workers->thread_count; i++)
		pthread_join(workers->threads[i], NULL);
	finish_done_tasks(workers);
	free_lanes(&workers->quick);
	free_lanes(&workers->slow);

	sd_event_source_disable_unref(workers->source);
	if (workers->wakeup >= 0)
		close(workers->wakeup);
	pthread_cond_destroy(&workers->work_arrived);
	pthread_mutex_destroy(&workers->lock);
	free(workers);
}

void workers_submit(struct workers *workers, struct task *task)
{
	pthread_mutex_lock(&workers->lock);
	task->queued = true;
	struct lane *lane = lane_for(task->slow ? &workers->slow : &workers->quick, task->owner);
	list_append(&lane->tasks, &task->link);
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_signal(&workers->work_arrived);
}

void workers_cancel(struct workers *workers, struct task *task)
{
	task->cancelled = true;
	pthread_mutex_lock(&workers->lock);
	if (task->queued) {
		task->queued = false;
		list_remove(&task->link);
		mark_done(workers, task);
	}
	pthread_mutex_unlock(&workers->lock);
}
