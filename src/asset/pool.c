#include "asset/pool.h"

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

struct pool {
	pthread_t workers[WORKERS];
	int worker_count;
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

static void mark_done(struct pool *pool, struct task *task)
{
	if (list_is_empty(&pool->done))
		eventfd_write(pool->wakeup, 1);
	list_append(&pool->done, &task->link);
}

static struct task *wait_for_task(struct pool *pool)
{
	while (!pool->stopping) {
		struct task *task =
			pool->slow_running < WORKERS - 1 ? take_in_turn(&pool->slow) : NULL;
		if (task || (task = take_in_turn(&pool->quick))) {
			pool->slow_running += task->slow;
			return task;
		}
		pthread_cond_wait(&pool->work_arrived, &pool->lock);
	}
	return NULL;
}

static void *work(void *data)
{
	struct pool *pool = data;
	pthread_setname_np(pthread_self(), "asset");
	/* On Linux, each thread has a nice value of its own. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);

	pthread_mutex_lock(&pool->lock);
	for (struct task *task; (task = wait_for_task(pool));) {
		pthread_mutex_unlock(&pool->lock);
		task->run(task);
		pthread_mutex_lock(&pool->lock);
		pool->slow_running -= task->slow;
		mark_done(pool, task);
	}
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

/* Takes only what is done by now, so that busy workers cannot keep the loop here. */
static void finish_done_tasks(struct pool *pool)
{
	struct list done;
	pthread_mutex_lock(&pool->lock);
	list_insert_after(&pool->done, &done);
	list_remove(&pool->done);
	pthread_mutex_unlock(&pool->lock);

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
static int start(struct pool *pool, sd_event *loop)
{
	pool->wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (pool->wakeup < 0)
		return -errno;
	int result =
		sd_event_add_io(loop, &pool->source, pool->wakeup, EPOLLIN, handle_wakeup, pool);

	/* Workers inherit the mask, which leaves all signals to the event loop. */
	sigset_t all, previous;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &previous);
	while (result >= 0 && pool->worker_count < WORKERS) {
		result = -pthread_create(&pool->workers[pool->worker_count], NULL, work, pool);
		pool->worker_count += result == 0;
	}
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	return result;
}

struct pool *pool_create(sd_event *loop, struct error *error)
{
	struct pool *pool = xcalloc(1, sizeof(*pool));
	pthread_mutex_init(&pool->lock, NULL);
	pthread_cond_init(&pool->work_arrived, NULL);
	list_init(&pool->quick);
	list_init(&pool->slow);
	list_init(&pool->done);

	int result = start(pool, loop);
	if (result < 0) {
		error_format(error, "cannot start the decoding threads: %s", strerror(-result));
		pool_destroy(pool);
		return NULL;
	}
	return pool;
}

void pool_destroy(struct pool *pool)
{
	if (!pool)
		return;
	pthread_mutex_lock(&pool->lock);
	pool->stopping = true;
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_broadcast(&pool->work_arrived);
	for (int i = 0; i < pool->worker_count; i++)
		pthread_join(pool->workers[i], NULL);
	finish_done_tasks(pool);
	free_lanes(&pool->quick);
	free_lanes(&pool->slow);

	sd_event_source_disable_unref(pool->source);
	if (pool->wakeup >= 0)
		close(pool->wakeup);
	pthread_cond_destroy(&pool->work_arrived);
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}

void pool_submit(struct pool *pool, struct task *task)
{
	pthread_mutex_lock(&pool->lock);
	task->queued = true;
	struct lane *lane = lane_for(task->slow ? &pool->slow : &pool->quick, task->owner);
	list_append(&lane->tasks, &task->link);
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_signal(&pool->work_arrived);
}

void pool_cancel(struct pool *pool, struct task *task)
{
	task->cancelled = true;
	pthread_mutex_lock(&pool->lock);
	if (task->queued) {
		task->queued = false;
		list_remove(&task->link);
		mark_done(pool, task);
	}
	pthread_mutex_unlock(&pool->lock);
}
