#include <semaphore.h>

#include "asset/workers.h"
#include "unit.h"

#define HOARDED 20
#define SLOW_WORKERS 2

static struct task tasks[HOARDED + 1];
static sem_t may_end, has_begun;
static struct task *_Atomic latest;
static size_t finished;

static void run(struct task *task)
{
	latest = task;
	sem_post(&has_begun);
	sem_wait(&may_end);
}

static void finish(struct task *task)
{
	finished++;
}

START_TEST(an_owner_with_many_slow_tasks_holds_up_another_by_one)
{
	sd_event *loop;
	ck_assert_int_ge(sd_event_new(&loop), 0);
	struct error error;
	struct workers *workers = workers_create(loop, &error);
	sem_init(&may_end, 0, 0);
	sem_init(&has_begun, 0, 0);
	for (size_t i = 0; i < LENGTH(tasks); i++) {
		const char *owner = i < HOARDED ? "hoarder" : "other";
		tasks[i] =
			(struct task){ .run = run, .finish = finish, .slow = true, .owner = owner };
		workers_submit(workers, &tasks[i]);
		if (i < SLOW_WORKERS)
			sem_wait(&has_begun);
	}

	for (int i = 0; i < 2; i++) {
		sem_post(&may_end);
		sem_wait(&has_begun);
	}
	ck_assert_ptr_eq(latest, &tasks[HOARDED]);

	for (size_t i = 0; i < LENGTH(tasks); i++)
		sem_post(&may_end);
	while (finished < LENGTH(tasks))
		ck_assert_int_gt(sd_event_run(loop, UINT64_MAX), 0);
	workers_destroy(workers);
	sd_event_unref(loop);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, an_owner_with_many_slow_tasks_holds_up_another_by_one);
}
