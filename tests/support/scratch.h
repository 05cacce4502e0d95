#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <check.h>
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A fixture that runs each test in an empty folder of its own. */
static char scratch_folder[64];

static inline void scratch_enter(void)
{
	snprintf(scratch_folder, sizeof(scratch_folder), "/tmp/scanstage-test-XXXXXX");
	ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
	ck_assert_int_eq(chdir(scratch_folder), 0);
}

static inline int scratch_remove(const char *path, const struct stat *file, int type,
                                 struct FTW *walk)
{
	return remove(path);
}

static inline void scratch_leave(void)
{
	ck_assert_int_eq(nftw(scratch_folder, scratch_remove, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static inline void write_file(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "we");
	ck_assert_ptr_nonnull(file);
	ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
	ck_assert_int_eq(fclose(file), 0);
}

static inline int count_open_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	ck_assert_ptr_nonnull(folder);
	int count = 0;
	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

#define assert_contains(text, part) \
	ck_assert_msg(strstr(text, part), "no \"%s\" in \"%s\"", part, text)

#endif
