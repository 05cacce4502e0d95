#include "text/background.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>

#include "base/clock.h"

#define BACKGROUND_NICENESS 10

static struct background_job *running;
static pthread_t thread;
static atomic_bool has_ended;

static void *work(void *data)
{
	struct background_job *job = data;
	pthread_setname_np(pthread_self(), "text");
	/* On Linux, each thread has a nice value of its own. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
	job->run(job);
	has_ended = true;
	return NULL;
}

void background_wait(void)
{
	if (!running)
		return;
	pthread_join(thread, NULL);
	running->is_done = true;
	running = NULL;
}

bool background_is_busy(void)
{
	if (has_ended)
		background_wait();
	return running;
}

bool background_has_done(struct background_job *job)
{
	if (background_is_busy() || job->is_done)
		return job->is_done;
	has_ended = false;
	if (pthread_create(&thread, NULL, work, job) == 0) {
		running = job;
	} else {
		job->run(job);
		job->is_done = true;
	}
	return job->is_done;
}

void background_pause(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = NS_PER_MS }, NULL);
}
