#include "asset/workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/log.h"
#include "base/timer.h"

#define WORKERS 3
#define MAX_THREADS 32 /* with those that are stuck */
#define NICENESS 10

/* A worker that sleeps through nearly all of a patrol is stuck, as on a dead mount. */
#define PATROL_PERIOD (500 * NS_PER_MS)
#define LEAST_WORK (PATROL_PERIOD / 50)

struct worker {
	struct workers *workers;
	pthread_t thread;
	pid_t id;
	struct task *task;
	int64_t work_done; /* its CPU time at the last patrol, or 0 if its task is newer */
	bool is_stuck;
};

/* The queued tasks of one owner. It is freed when it is found empty. */
struct lane {
	struct list link;
	const void *owner;
	struct list tasks;
	const struct worker *awaited; /* is stuck on an earlier one, as these might be */
};

struct workers {
	struct worker threads[MAX_THREADS];
	int thread_count;
	int wakeup; /* an eventfd: `done` is not empty */
	sd_event_source *source, *patrol;
	int unfinished;
	struct list short_of_memory; /* tasks, the longest waiting first */

	pthread_mutex_t lock; /* for all below, the threads, and each task's `link` and `queued` */
	pthread_cond_t work_arrived;
	struct list quick, slow; /* of lanes, the next to be served first */
	struct list done;
	int running, slow_running, stuck; /* the first two leave out the last */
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

static struct lane *find_lane(struct list *lanes, const void *owner)
{
	list_for_each(struct lane, lane, lanes, link)
		if (lane->owner == owner && !list_is_empty(&lane->tasks))
			return lane;
	return NULL;
}

static struct lane *lane_for(struct list *lanes, const void *owner)
{
	struct lane *lane = find_lane(lanes, owner);
	if (lane)
		return lane;
	lane = xcalloc(1, sizeof(*lane));
	lane->owner = owner;
	list_init(&lane->tasks);
	list_append(lanes, &lane->link);
	return lane;
}

static struct task *take_in_turn(struct list *lanes)
{
	list_for_each_safe(struct lane, lane, lanes, link) {
		if (lane->awaited && lane->awaited->is_stuck && !list_is_empty(&lane->tasks))
			continue;
		lane->awaited = NULL;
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
	list_for_each_safe(struct lane, lane, lanes, link) {
		list_for_each_safe(struct task, task, &lane->tasks, link)
			task->finish(task);
		free(lane);
	}
}

static void mark_done(struct workers *workers, struct task *task)
{
	if (list_is_empty(&workers->done))
		eventfd_write(workers->wakeup, 1);
	list_append(&workers->done, &task->link);
}

static struct task *take_task(struct workers *workers)
{
	if (workers->running == WORKERS)
		return NULL;
	struct task *task =
		workers->slow_running < WORKERS - 1 ? take_in_turn(&workers->slow) : NULL;
	return task ? task : take_in_turn(&workers->quick);
}

static void count_running(struct workers *workers, const struct task *task, int change)
{
	workers->running += change;
	workers->slow_running += task->slow ? change : 0;
}

/* With the lock held. */
static void run_task(struct worker *worker, struct task *task)
{
	struct workers *workers = worker->workers;
	worker->task = task;
	worker->work_done = 0;
	count_running(workers, task, 1);
	pthread_mutex_unlock(&workers->lock);
	task->run(task);
	pthread_mutex_lock(&workers->lock);
	if (worker->is_stuck) {
		workers->stuck--;
		pthread_cond_broadcast(&workers->work_arrived);
	} else {
		count_running(workers, task, -1);
	}
	worker->is_stuck = false;
	worker->task = NULL;
	mark_done(workers, task);
}

static void *work(void *data)
{
	struct worker *worker = data;
	struct workers *workers = worker->workers;
	pthread_setname_np(pthread_self(), "asset");
	/* On Linux, each thread has a nice value of its own. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);

	pthread_mutex_lock(&workers->lock);
	worker->id = gettid();
	while (!workers->stopping) {
		struct task *task = take_task(workers);
		if (task)
			run_task(worker, task);
		else
			pthread_cond_wait(&workers->work_arrived, &workers->lock);
	}
	pthread_mutex_unlock(&workers->lock);
	return NULL;
}

/* Returns a negative errno if it fails. */
static int add_threads(struct workers *workers)
{
	int result = 0;
	while (result == 0 && workers->thread_count < MIN(WORKERS + workers->stuck, MAX_THREADS)) {
		struct worker *worker = &workers->threads[workers->thread_count];
		worker->workers = workers;
		result = -pthread_create(&worker->thread, NULL, work, worker);
		workers->thread_count += result == 0;
	}
	return result;
}

/* On a busy machine, a worker may also do nothing for want of a CPU. */
static bool is_asleep(const struct worker *worker)
{
	char path[48], state = 'R';
	snprintf(path, sizeof(path), "/proc/self/task/%d/stat", (int)worker->id);
	FILE *file = fopen(path, "re");
	bool is_known = file && fscanf(file, "%*s %*s %c", &state) == 1;
	if (file)
		fclose(file);
	return is_known && state != 'R';
}

static bool has_stalled(struct worker *worker)
{
	clockid_t clock;
	struct timespec time;
	if (pthread_getcpuclockid(worker->thread, &clock) != 0 || clock_gettime(clock, &time) < 0)
		return false;
	int64_t before = worker->work_done;
	worker->work_done = time.tv_sec * NS_PER_SECOND + time.tv_nsec;
	return before && worker->work_done - before < LEAST_WORK && is_asleep(worker);
}

static void give_up_on(struct worker *worker)
{
	struct workers *workers = worker->workers;
	worker->is_stuck = true;
	workers->stuck++;
	count_running(workers, worker->task, -1);
	struct lane *lanes[] = { find_lane(&workers->quick, worker->task->owner),
		                 find_lane(&workers->slow, worker->task->owner) };
	for (size_t i = 0; i < LENGTH(lanes); i++)
		if (lanes[i])
			lanes[i]->awaited = worker;
	pthread_cond_broadcast(&workers->work_arrived);
}

static void enqueue(struct workers *workers, struct task *task)
{
	pthread_mutex_lock(&workers->lock);
	task->queued = true;
	struct lane *lane = lane_for(task->slow ? &workers->slow : &workers->quick, task->owner);
	list_append(&lane->tasks, &task->link);
	pthread_mutex_unlock(&workers->lock);
	pthread_cond_signal(&workers->work_arrived);
}

static void finish_task(struct workers *workers, struct task *task)
{
	workers->unfinished--;
	task->finish(task);
}

/*
 * One at a time, since any may be cancelled meanwhile. What has just finished is often let go of a
 * moment later, so only a patrol gives up on them.
 */
static void retry_short_tasks(struct workers *workers, bool may_give_up)
{
	while (!list_is_empty(&workers->short_of_memory)) {
		struct task *task = CONTAINER_OF(workers->short_of_memory.next, struct task, link);
		bool has_room = memory_grant(&task->claim, task->lacked);
		if (task->cancelled)
			continue;
		if (!has_room && !may_give_up)
			return;
		take_first(&workers->short_of_memory);
		may_give_up &= !has_room;
		if (has_room)
			enqueue(workers, task);
		else
			finish_task(workers, task);
	}
}

static int handle_patrol(sd_event_source *timer, uint64_t now, void *data)
{
	struct workers *workers = data;
	pthread_mutex_lock(&workers->lock);
	for (int i = 0; i < workers->thread_count; i++) {
		struct worker *worker = &workers->threads[i];
		if (worker->task && !worker->is_stuck && has_stalled(worker))
			give_up_on(worker);
	}
	add_threads(workers);
	if (workers->unfinished > workers->stuck)
		start_timer(timer, PATROL_PERIOD);
	bool is_hopeless = memory_count_claims() <= workers->stuck;
	pthread_mutex_unlock(&workers->lock);
	retry_short_tasks(workers, is_hopeless);
	return 0;
}

/* Takes only what is done by now, so that busy workers cannot keep the loop here. */
static void finish_done_tasks(struct workers *workers)
{
	struct list done;
	pthread_mutex_lock(&workers->lock);
	list_insert_after(&workers->done, &done);
	list_remove(&workers->done);
	pthread_mutex_unlock(&workers->lock);

	for (struct task *task; (task = take_first(&done));) {
		task->lacked = task->claim.wanted > task->claim.held ? task->claim.wanted : 0;
		memory_release(&task->claim);
		task->queued = task->lacked && !task->cancelled;
		if (task->queued)
			list_append(&workers->short_of_memory, &task->link);
		else
			finish_task(workers, task);
	}
	retry_short_tasks(workers, false);
	if (workers->unfinished == 0)
		sd_event_source_set_enabled(workers->patrol, SD_EVENT_OFF);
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
	return result < 0 ? result : add_threads(workers);
}

struct workers *workers_create(sd_event *loop, struct error *error)
{
	struct workers *workers = xcalloc(1, sizeof(*workers));
	pthread_mutex_init(&workers->lock, NULL);
	pthread_cond_init(&workers->work_arrived, NULL);
	list_init(&workers->quick);
	list_init(&workers->slow);
	list_init(&workers->done);
	list_init(&workers->short_of_memory);
	workers->patrol = add_timer(loop, handle_patrol, workers);
	sd_event_source_set_enabled(workers->patrol, SD_EVENT_OFF);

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
	bool has_stuck = workers->stuck;
	pthread_mutex_unlock(&workers->lock);
	if (has_stuck) {
		log_error("a file system does not answer; leaving without waiting for it");
		_exit(EXIT_SUCCESS);
	}
	pthread_cond_broadcast(&workers->work_arrived);
	for (int i = 0; i < workers->thread_count; i++)
		pthread_join(workers->threads[i].thread, NULL);
	finish_done_tasks(workers);
	free_lanes(&workers->quick);
	free_lanes(&workers->slow);

	sd_event_source_disable_unref(workers->source);
	sd_event_source_disable_unref(workers->patrol);
	if (workers->wakeup >= 0)
		close(workers->wakeup);
	pthread_cond_destroy(&workers->work_arrived);
	pthread_mutex_destroy(&workers->lock);
	free(workers);
}

void workers_submit(struct workers *workers, struct task *task)
{
	workers->unfinished++;
	if (sd_event_source_get_enabled(workers->patrol, NULL) == 0)
		start_timer(workers->patrol, PATROL_PERIOD);
	enqueue(workers, task);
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
