#include "server/job.h"

static void start_next(struct job_queue *queue)
{
	if (queue->running || list_is_empty(&queue->waiting))
		return;
	struct job *job = CONTAINER_OF(queue->waiting.next, struct job, link);
	list_remove(&job->link);
	queue->running = job;
	if (job->begin && job->owner)
		job->begin(job);
	workers_submit(queue->workers, &job->task);
}

static void run_task(struct task *task)
{
	struct job *job = CONTAINER_OF(task, struct job, task);
	job->run(job);
}

static void finish_task(struct task *task)
{
	struct job *job = CONTAINER_OF(task, struct job, task);
	struct job_queue *queue = job->queue;
	job->end(job);
	queue->running = NULL;
	start_next(queue);
}

void job_queue_init(struct job_queue *queue, struct workers *workers)
{
	*queue = (struct job_queue){ .workers = workers };
	list_init(&queue->waiting);
}

void job_queue_finish(struct job_queue *queue)
{
	list_for_each_safe(struct job, job, &queue->waiting, link)
		job_abandon(job);
	job_abandon(queue->running);
}

void job_start(struct job_queue *queue, struct job *job)
{
	job->queue = queue;
	job->task = (struct task){ .run = run_task, .finish = finish_task, .owner = queue };
	if (job->owner)
		list_append(&queue->waiting, &job->link);
	else
		list_insert_after(&queue->waiting, &job->link);
	start_next(queue);
}

void job_abandon(struct job *job)
{
	if (!job)
		return;
	job->owner = NULL;
	if (job == job->queue->running) {
		workers_cancel(job->queue->workers, &job->task);
	} else {
		list_remove(&job->link);
		job->end(job);
	}
}
