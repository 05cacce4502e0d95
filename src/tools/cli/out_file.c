#include "tools/cli/out_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/path.h"

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);
	umask(mask);
	return 0666 & ~mask;
}

/* These two leave the cause of a failure in errno. */

static int open_temporary(struct out_file *file, char *path, mode_t mode)
{
	const char *slash = strrchr(path, '/');
	file->path = path;
	file->temporary =
		xasprintf("%.*s.scanstage-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
	int descriptor = mkostemp(file->temporary, O_CLOEXEC);
	if (descriptor >= 0)
		fchmod(descriptor, mode); /* fails on FAT, which has no modes to get wrong */
	return descriptor;
}

static int open_descriptor(struct out_file *file)
{
	const char *name = file->name;
	struct stat status;
	if (strcmp(name, "-") == 0)
		return dup(STDOUT_FILENO);
	if (lstat(name, &status) < 0)
		return open_temporary(file, xstrdup(name), new_file_mode());

	/* Renaming would replace a pipe or a device, or take the file from under /dev/stdout. */
	bool is_regular = stat(name, &status) == 0 && S_ISREG(status.st_mode);
	if (!is_regular || path_is_descriptor(name))
		return open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	char *path = access(name, W_OK) == 0 ? realpath(name, NULL) : NULL;
	return path ? open_temporary(file, path, status.st_mode & 0777) : -1;
}

static void release(struct out_file *file)
{
	free(file->path);
	free(file->temporary);
}

bool out_file_open(struct out_file *file, const char *name, struct error *error)
{
	*file = (struct out_file){ .name = name };
	int descriptor = open_descriptor(file);
	if (descriptor >= 0 && (file->stream = fdopen(descriptor, "w")))
		return true;
	error_format(error, "cannot write %s: %s", name, strerror(errno));
	release(file);
	return false;
}

static bool close_stream(struct out_file *file)
{
	bool is_whole = !ferror(file->stream);
	return fclose(file->stream) == 0 && is_whole;
}

bool out_file_commit(struct out_file *file, struct error *error)
{
	bool is_saved =
		close_stream(file) && (!file->path || rename(file->temporary, file->path) == 0);
	if (!is_saved)
		error_format(error, "cannot write %s: %s", file->name, strerror(errno));
	if (!is_saved && file->temporary)
		unlink(file->temporary);
	release(file);
	return is_saved;
}

void out_file_discard(struct out_file *file)
{
	fclose(file->stream);
	if (file->temporary)
		unlink(file->temporary);
	release(file);
}

char *out_file_keep_aside(struct out_file *file)
{
	char *kept = NULL;
	if (close_stream(file) && file->path) {
		const char *dot = strrchr(basename(file->path), '.');
		int stem = dot ? (int)(dot - file->path) : (int)strlen(file->path);
		kept = access(file->path, F_OK) < 0
		               ? xstrdup(file->path)
		               : xasprintf("%.*s%s%s", stem, file->path,
		                           strrchr(file->temporary, '-'), file->path + stem);
		if (rename(file->temporary, kept) < 0) {
			free(kept);
			kept = NULL;
		}
	}
	if (!kept && file->temporary)
		unlink(file->temporary);
	release(file);
	return kept;
}
