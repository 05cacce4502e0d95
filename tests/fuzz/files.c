/* Keeps the code under test inside fixtures/. The linker sends its calls here: see build.am. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/access/watch.h"
#include "fuzz.h"

#define FIXTURES FUZZ_FOLDER "/fixtures"
#define COPY_SIZE 4096

int confined_open(const struct file_access *access, const char *path,
                  struct error *error) __asm__("__wrap_file_access_open");
int real_open(const struct file_access *access, const char *path,
              struct error *error) __asm__("__real_file_access_open");
int confined_open_folder(const struct file_access *access, const char *path,
                         struct error *error) __asm__("__wrap_file_access_open_folder");
int real_open_folder(const struct file_access *access, const char *path,
                     struct error *error) __asm__("__real_file_access_open_folder");
int __wrap_regular_file_open(int base, const char *path, struct error *error);
int __real_regular_file_open(int base, const char *path, struct error *error);
int __wrap_folder_open(int base, const char *path, uid_t user, struct error *error);
int __real_folder_open(int base, const char *path, uid_t user, struct error *error);
void confined_watch(struct file_watch *watch, const char *path,
                    const struct file_stamp *read_as) __asm__("__wrap_file_watch_add");
char *confined_realpath(const char *path, char *resolved) __asm__("__wrap_realpath");
int confined_stat(const char *path, struct stat *file) __asm__("__wrap_stat64");

static int input = -1;

void files_init(void)
{
	input = memfd_create("input", MFD_CLOEXEC);
}

int files_set_input(const uint8_t *bytes, size_t size)
{
	REQUIRE(pwrite(input, bytes, size, 0) == (ssize_t)size);
	REQUIRE(ftruncate(input, (off_t)size) == 0);
	return input;
}

static const char *confine(const char *path, char confined[PATH_MAX])
{
	const char *name = basename(path);
	snprintf(confined, PATH_MAX, "%s/%.*s", FIXTURES, NAME_MAX, strcmp(name, "..") ? name : "");
	return confined;
}

int files_copy_fixture(const char *name)
{
	int file = open(confine(name, (char[PATH_MAX]){ 0 }), O_RDONLY | O_CLOEXEC);
	int copy = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	REQUIRE(sendfile(copy, file, NULL, COPY_SIZE) > 0 && ftruncate(copy, COPY_SIZE) == 0);
	fcntl(copy, F_ADD_SEALS, F_SEAL_SHRINK);
	close(file);
	return copy;
}

bool files_input_decodes(const struct asset_decoder *decoder, enum asset_kind kind)
{
	atomic_bool cancelled = false;
	int line = 0;
	struct asset_input file = {
		.query = &(struct asset_query){ .kind = kind, .path = "input" },
		.descriptor = input,
		.size = lseek(input, 0, SEEK_END),
		.cancelled = &cancelled,
		.error_line = &line,
	};
	struct error error = { "" };
	struct resource *content = decoder->decode(&file, &error);
	REQUIRE(content || error.message[0]);
	resource_unref(content);
	return content;
}

int confined_open(const struct file_access *access, const char *path, struct error *error)
{
	if (strcmp(basename(path), "input") == 0)
		return fcntl(input, F_DUPFD_CLOEXEC, 0);
	return real_open(access, confine(path, (char[PATH_MAX]){ 0 }), error);
}

int confined_open_folder(const struct file_access *access, const char *path, struct error *error)
{
	return strstr(path, "names/") ? fcntl(input, F_DUPFD_CLOEXEC, 0)
	                              : real_open_folder(access, path, error);
}

/* The saved state's copier calls these two itself. */
int __wrap_regular_file_open(int base, const char *path, struct error *error)
{
	return __real_regular_file_open(AT_FDCWD, confine(path, (char[PATH_MAX]){ 0 }), error);
}

/* Every folder is fixtures/, but the input is none. */
int __wrap_folder_open(int base, const char *path, uid_t user, struct error *error)
{
	return __real_folder_open(AT_FDCWD, strstr(path, "input/") ? "/dev/null/" : FIXTURES "/", 0,
	                          error);
}

/* Nothing is ever saved, and to close an inotify descriptor takes milliseconds. */
void confined_watch(struct file_watch *watch, const char *path, const struct file_stamp *read_as)
{
}

char *confined_realpath(const char *path, char *resolved)
{
	errno = ENOENT;
	return NULL;
}

int confined_stat(const char *path, struct stat *file)
{
	return fstatat(AT_FDCWD, confine(path, (char[PATH_MAX]){ 0 }), file, 0);
}
