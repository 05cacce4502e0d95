#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "asset/decoder.h"
#include "asset/workers.h"
#include "base/cache.h"
#include "fixture.h"

START_TEST(one_file_gives_one_resource_under_any_name)
{
	write_black_png("a.png", 300, 300);
	ck_assert_int_eq(link("a.png", "b.png"), 0);
	struct outcome outcomes[6];
	for (size_t i = 0; i < LENGTH(outcomes); i++)
		start(&outcomes[i], i % 2 ? "a.png" : "b.png", 0, 0);
	for (size_t i = 0; i < LENGTH(outcomes); i++)
		await(&outcomes[i]);

	struct image *later = load("./a.png", 0, 0), *smaller = load("a.png", 10, 10);
	ck_assert_int_eq(smaller->stored_width, 10);
	for (size_t i = 0; i < LENGTH(outcomes); i++) {
		ck_assert_ptr_eq(outcomes[i].image, later);
		release(outcomes[i].image);
	}
	ck_assert_uint_eq(later->resource.references, 2);
	release(later);
	release(smaller);
}
END_TEST

START_TEST(a_nanosecond_of_change_is_a_new_file)
{
	write_black_png("a.png", 8, 8);
	struct image *images[2];
	for (int i = 0; i < 2; i++) {
		struct timespec times[] = { { 1000, i }, { 1000, i } };
		ck_assert_int_eq(utimensat(AT_FDCWD, "a.png", times, 0), 0);
		images[i] = load("a.png", 0, 0);
	}
	ck_assert_ptr_ne(images[0], images[1]);
	release(images[0]);
	release(images[1]);
}
END_TEST

START_TEST(each_error_names_its_own_path)
{
	write_black_png("a.png", 2000, 2000);
	ck_assert(truncate("a.png", 400) == 0 && link("a.png", "b.png") == 0);
	struct outcome first, second;
	start(&first, "a.png", 0, 0);
	start(&second, "b.png", 0, 0);
	await(&first);
	await(&second);
	assert_contains(first.error.message, "a.png: a truncated");
	assert_contains(second.error.message, "b.png: a truncated");
}
END_TEST

START_TEST(a_long_queue_needs_few_descriptors)
{
	static struct outcome outcomes[200];
	write_black_png("a.png", 300, 300);
	struct rlimit usual;
	getrlimit(RLIMIT_NOFILE, &usual);
	setrlimit(RLIMIT_NOFILE,
	          &(struct rlimit){ (rlim_t)count_open_descriptors() + 8, usual.rlim_max });
	for (int i = 0; i < (int)LENGTH(outcomes); i++)
		start(&outcomes[i], "a.png", i + 1, 0);
	for (size_t i = 0; i < LENGTH(outcomes); i++) {
		await(&outcomes[i]);
		ck_assert_msg(outcomes[i].image, "%s", outcomes[i].error.message);
		release(outcomes[i].image);
	}
	setrlimit(RLIMIT_NOFILE, &usual);
}
END_TEST

START_TEST(loads_can_be_cancelled_at_any_moment)
{
	write_black_png("a.png", 200, 200);
	struct outcome outcomes[8] = { 0 };
	uint64_t seed = 3;
	for (int step = 0; step < 1000; step++) {
		struct outcome *outcome = &outcomes[unit_random(&seed) % LENGTH(outcomes)];
		if (unit_random(&seed) % 8 == 0 && outcome->load) {
			outcome->cancels = &outcomes[unit_random(&seed) % LENGTH(outcomes)];
			await(outcome);
			ck_assert_msg(outcome->image || !outcome->error.message[0], "%s",
			              outcome->error.message);
		}
		cancel(outcome);
		release(outcome->image);
		start(outcome, "a.png", 1 + step / 6, 0);
		sd_event_run(loop, unit_random(&seed) % 2);
	}
	for (size_t i = 0; i < LENGTH(outcomes); i++) {
		cancel(&outcomes[i]);
		release(outcomes[i].image);
	}
}
END_TEST

START_TEST(a_decoder_knows_slow_pictures_and_heeds_cancellation)
{
	write_black_png("a.png", _i ? 2000 : 200, 2000);
	atomic_bool cancelled = false;
	struct asset_query query = { 0 };
	struct asset_input input = { .query = &query,
		                     .descriptor = open("a.png", O_RDONLY),
		                     .size = 100,
		                     .cancelled = &cancelled };
	ck_assert_int_eq(image_decoder.is_slow(&input), _i);
	cancelled = true;
	struct error error;
	ck_assert_ptr_null(image_decoder.decode(&input, &error));
	ck_assert_str_eq(error.message, "cancelled");
}
END_TEST

static int tasks_finished;

static void run_task(struct task *task)
{
	while (task->slow && !task->cancelled)
		usleep(1000);
}

static void finish_task(struct task *task)
{
	tasks_finished++;
}

START_TEST(slow_tasks_leave_a_worker_for_quick_ones)
{
	struct error error;
	struct workers *workers = workers_create(loop, &error);
	struct task tasks[10];
	for (size_t i = 0; i < LENGTH(tasks); i++) {
		tasks[i] = (struct task){ .run = run_task, .finish = finish_task, .slow = i < 9 };
		workers_submit(workers, &tasks[i]);
	}
	while (tasks_finished == 0)
		sd_event_run(loop, UINT64_MAX);
	for (size_t i = 0; i < 9; i++)
		workers_cancel(workers, &tasks[i]);
	workers_destroy(workers);
	ck_assert_int_eq(tasks_finished, LENGTH(tasks));
}
END_TEST

START_TEST(the_cache_drops_the_oldest_that_is_unused)
{
	struct cache cache;
	cache_init(&cache, 130000); /* three of these */
	const char *keys[] = { "held", "asked for", "oldest", "newest" };
	struct image *images[LENGTH(keys)];
	for (size_t i = 0; i < LENGTH(keys); i++) {
		images[i] = image_create(100, 100);
		cache_add(&cache, keys[i], &images[i]->resource);
		if (i > 0)
			release(images[i]);
	}
	cache_get(&cache, "asked for");
	cache_trim(&cache);
	for (size_t i = 0; i < LENGTH(keys); i++)
		ck_assert_int_eq(cache_get(&cache, keys[i]) != NULL, i != 2);
	cache_finish(&cache);
	release(images[0]);
}
END_TEST

static void note_eviction(struct attachment *attachment)
{
	list_remove(&attachment->link);
}

START_TEST(the_loader_keeps_96_megabytes)
{
	write_black_png("a.png", 2048, 2047);
	struct attachment attachment = { .destroy = note_eviction };
	struct image *first = load("a.png", 0, 0);
	list_append(&first->attachments, &attachment.link);
	release(first);
	for (int count = 2; count <= 7; count++) {
		release(load("a.png", 3000 + count, 0));
		ck_assert_int_eq(list_is_empty(&attachment.link), count == 7);
	}
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_loader, stop_loader);
	tcase_add_test(tests, one_file_gives_one_resource_under_any_name);
	tcase_add_test(tests, a_nanosecond_of_change_is_a_new_file);
	tcase_add_test(tests, each_error_names_its_own_path);
	tcase_add_test(tests, a_long_queue_needs_few_descriptors);
	tcase_add_test(tests, loads_can_be_cancelled_at_any_moment);
	tcase_add_loop_test(tests, a_decoder_knows_slow_pictures_and_heeds_cancellation, 0, 2);
	tcase_add_test(tests, slow_tasks_leave_a_worker_for_quick_ones);
	tcase_add_test(tests, the_cache_drops_the_oldest_that_is_unused);
	tcase_add_test(tests, the_loader_keeps_96_megabytes);
}
