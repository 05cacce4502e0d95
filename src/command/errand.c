#include "command/errand.h"

#include "command/request.h"

static void start_next(struct errand_queue *queue)
{
	if (queue->running || list_is_empty(&queue->waiting))
		return;
	struct errand *errand = CONTAINER_OF(queue->waiting.next, struct errand, link);
	list_remove(&errand->link);
	queue->running = errand;
	if (errand->begin && errand->request)
		errand->begin(errand);
	workers_submit(queue->workers, &errand->task);
}

static void run_task(struct task *task)
{
	struct errand *errand = CONTAINER_OF(task, struct errand, task);
	errand->run(errand);
}

static void finish_task(struct task *task)
{
	struct errand *errand = CONTAINER_OF(task, struct errand, task);
	struct errand_queue *queue = errand->queue;
	if (errand->request)
		errand->request->errand = NULL;
	errand->end(errand);
	queue->running = NULL;
	start_next(queue);
}

void errand_queue_init(struct errand_queue *queue, struct workers *workers)
{
	*queue = (struct errand_queue){ .workers = workers };
	list_init(&queue->waiting);
}

void errand_queue_finish(struct errand_queue *queue)
{
	list_for_each_safe(struct errand, errand, &queue->waiting, link)
		errand_abandon(errand);
	errand_abandon(queue->running);
}

void errand_start(struct errand_queue *queue, struct errand *errand)
{
	errand->queue = queue;
	errand->task = (struct task){ .run = run_task, .finish = finish_task, .owner = queue };
	if (errand->request) {
		errand->request->errand = errand;
		list_append(&queue->waiting, &errand->link);
	} else {
		list_insert_after(&queue->waiting, &errand->link);
	}
	start_next(queue);
}

void errand_abandon(struct errand *errand)
{
	if (!errand)
		return;
	errand->request = NULL;
	if (errand == errand->queue->running) {
		workers_cancel(errand->queue->workers, &errand->task);
	} else {
		list_remove(&errand->link);
		errand->end(errand);
	}
}
