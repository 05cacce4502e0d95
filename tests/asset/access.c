#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include "asset/access/access.h"
#include "scratch.h"
#include "unit.h"

static struct file_access *files;
static int descriptors_before;

static void set_up(void)
{
	scratch_enter();
	ck_assert(mkdir("art", 0700) == 0 && mkdir("art/deep", 0700) == 0);
	write_file("a", "top", 3);
	write_file("art/a", "art", 3);
	write_file("art/deep/a", "deep", 4);
	descriptors_before = count_open_descriptors();
	files = file_access_create("art");
}

static void tear_down(void)
{
	file_access_unref(files);
	ck_assert_int_eq(count_open_descriptors(), descriptors_before);
	scratch_leave();
}

/* The file's contents, or the error. */
static const char *fetch(const char *path)
{
	static struct error result;
	int descriptor = file_access_open(files, path, &result);
	if (descriptor >= 0) {
		ck_assert_int_eq(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
		ssize_t count = pread(descriptor, result.message, 100, 0);
		ck_assert_int_ge(count, 0);
		result.message[count] = '\0';
		close(descriptor);
	}
	return result.message;
}

START_TEST(paths_without_a_grant_start_at_the_folder)
{
	ck_assert_str_eq(fetch("a"), "art");
	ck_assert_str_eq(fetch("../a"), "top");
	ck_assert_str_eq(fetch("b"), "b: No such file or directory");
	ck_assert_str_eq(fetch(""), "the file's path is empty");
}
END_TEST

START_TEST(a_granted_file_is_found_however_its_path_is_spelt)
{
	file_access_grant(files, "/absent//x/../hero.png", open("a", O_RDONLY));
	file_access_grant(files, "./b", open("art/deep/a", O_RDONLY));
	ck_assert_str_eq(fetch("/absent/./hero.png"), "top");
	ck_assert_str_eq(fetch("/../absent/hero.png"), "top");
	ck_assert_str_eq(fetch("../art/b"), "deep");
}
END_TEST

START_TEST(the_nearest_granted_folder_is_used)
{
	file_access_grant(files, "/absent/game/", open("art/deep", O_PATH));
	file_access_grant(files, "/absent", open("art", O_RDONLY));
	ck_assert_str_eq(fetch("/absent/game/a"), "deep");
	ck_assert_str_eq(fetch("/absent/game/../a"), "art");
	ck_assert_str_eq(fetch("/absent/deep/a"), "deep");
	ck_assert_str_eq(fetch("/absent/gamea"), "/absent/gamea: No such file or directory");
	ck_assert_str_eq(fetch("/absent"), "/absent: a folder, not a regular file");
	file_access_grant(files, "/", open(".", O_PATH));
	ck_assert_str_eq(fetch("/a"), "top");
}
END_TEST

START_TEST(links_are_followed_as_the_kernel_would)
{
	ck_assert(symlink("art/deep", "down") == 0 && symlink("../down/a", "art/b") == 0);
	ck_assert_int_eq(symlink("loop", "art/loop"), 0);
	ck_assert_str_eq(fetch("b"), "deep");
	ck_assert_str_eq(fetch("../down//../a"), "art");
	ck_assert_str_eq(fetch("b/"), "b/: Not a directory");
	ck_assert_str_eq(fetch("deep/"), "deep/: a folder, not a regular file");
	ck_assert_str_eq(fetch("loop"), "loop: Too many levels of symbolic links");
}
END_TEST

START_TEST(special_files_are_refused_unopened)
{
	ck_assert_int_eq(mkfifo("art/pipe", 0600), 0);
	int watcher = inotify_init1(IN_NONBLOCK);
	ck_assert_int_ge(inotify_add_watch(watcher, "art/pipe", IN_OPEN), 0);
	ck_assert_str_eq(fetch("pipe"), "pipe: a pipe, not a regular file");
	char event[256];
	ck_assert_int_eq(read(watcher, event, sizeof(event)), -1);
	close(watcher);

	ck_assert_str_eq(fetch("deep"), "deep: a folder, not a regular file");
	ck_assert_str_eq(fetch("/dev/null"), "/dev/null: a device, not a regular file");
	file_access_grant(files, "b", open("art/pipe", O_RDWR));
	ck_assert_str_eq(fetch("b"), "b: a pipe, not a regular file");
}
END_TEST

START_TEST(an_unreadable_descriptor_is_named)
{
	file_access_grant(files, "a", open("a", _i ? O_PATH : O_WRONLY));
	ck_assert_str_eq(fetch("a"), "a: the descriptor sent for it is not open for reading");
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, paths_without_a_grant_start_at_the_folder);
	tcase_add_test(tests, a_granted_file_is_found_however_its_path_is_spelt);
	tcase_add_test(tests, the_nearest_granted_folder_is_used);
	tcase_add_test(tests, links_are_followed_as_the_kernel_would);
	tcase_add_test(tests, special_files_are_refused_unopened);
	tcase_add_loop_test(tests, an_unreadable_descriptor_is_named, 0, 2);
}
