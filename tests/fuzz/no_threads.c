/* Stands in for asset/workers.c. Tasks run from the event loop, so an input has one outcome. */
#include "asset/workers.h"
#include "base/alloc.h"
#include "fuzz.h"

struct workers {
	struct list tasks;
	sd_event_source *source;
};

static void run_first(struct workers *workers)
{
	struct task *task = CONTAINER_OF(workers->tasks.next, struct task, link);
	list_remove(&task->link);
	if (!task->cancelled)
		task->run(task);
	memory_release(&task->claim);
	task->finish(task);
}

static int take_turn(sd_event_source *source, void *data)
{
	struct workers *workers = data;
	if (list_is_empty(&workers->tasks))
		return sd_event_source_set_enabled(source, SD_EVENT_OFF);
	run_first(workers);
	return 0;
}

struct workers *workers_create(sd_event *loop, struct error *error)
{
	struct workers *workers = xcalloc(1, sizeof(*workers));
	list_init(&workers->tasks);
	REQUIRE(sd_event_add_defer(loop, &workers->source, take_turn, workers) >= 0);
	return workers;
}

void workers_destroy(struct workers *workers)
{
	if (!workers)
		return;
	while (!list_is_empty(&workers->tasks))
		run_first(workers);
	sd_event_source_disable_unref(workers->source);
	free(workers);
}

void workers_submit(struct workers *workers, struct task *task)
{
	list_append(&workers->tasks, &task->link);
	sd_event_source_set_enabled(workers->source, SD_EVENT_ON);
}

void workers_cancel(struct workers *workers, struct task *task)
{
	task->cancelled = true;
}
