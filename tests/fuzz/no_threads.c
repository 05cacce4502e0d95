/* Takes the place of asset/pool.c. Tasks run from the event loop, so an input has one outcome. */
#include "asset/pool.h"
#include "base/alloc.h"
#include "fuzz.h"

struct pool {
	struct list tasks;
	sd_event_source *source;
};

static void run_first(struct pool *pool)
{
	struct task *task = CONTAINER_OF(pool->tasks.next, struct task, link);
	list_remove(&task->link);
	if (!task->cancelled)
		task->run(task);
	task->finish(task);
}

static int take_turn(sd_event_source *source, void *data)
{
	struct pool *pool = data;
	if (list_is_empty(&pool->tasks))
		return sd_event_source_set_enabled(source, SD_EVENT_OFF);
	run_first(pool);
	return 0;
}

struct pool *pool_create(sd_event *loop, struct error *error)
{
	struct pool *pool = xcalloc(1, sizeof(*pool));
	list_init(&pool->tasks);
	REQUIRE(sd_event_add_defer(loop, &pool->source, take_turn, pool) >= 0);
	return pool;
}

void pool_destroy(struct pool *pool)
{
	if (!pool)
		return;
	while (!list_is_empty(&pool->tasks))
		run_first(pool);
	sd_event_source_disable_unref(pool->source);
	free(pool);
}

void pool_submit(struct pool *pool, struct task *task)
{
	list_append(&pool->tasks, &task->link);
	sd_event_source_set_enabled(pool->source, SD_EVENT_ON);
}

void pool_cancel(struct pool *pool, struct task *task)
{
	task->cancelled = true;
}
