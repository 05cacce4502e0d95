#include "base/respell.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

/* A playlist may miss thousands of files in one huge folder. */
#define MAX_RESPELL_ENTRIES 5000
#define BEFORE_SPELLING "; it differs from \""
#define AFTER_SPELLING "\" only by "

/* Changes the letter case of `name`, which ends `path`, to that of a file in its folder. */
static bool respell_name(int base, const char *path, char *name)
{
	char *folder = xasprintf("%.*s.", (int)(name - path), path);
	int descriptor = openat(base, folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	free(folder);
	DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
	if (!listing) {
		if (descriptor >= 0)
			close(descriptor);
		return false;
	}
	bool found = false;
	const struct dirent *entry;
	for (int i = 0; !found && i < MAX_RESPELL_ENTRIES && (entry = readdir(listing)); i++) {
		found = strcasecmp(entry->d_name, name) == 0;
		if (found)
			memcpy(name, entry->d_name, strlen(name) + 1);
	}
	closedir(listing);
	return found;
}

char *respell_path(int base, const char *path)
{
	struct stat file;
	if (fstatat(base, path, &file, 0) == 0 || errno != ENOENT)
		return NULL;
	char *respelt = xstrdup(path);
	for (char *c = respelt; (c = strchr(c, '\\'));)
		*c = '/';
	bool found = true;
	for (char *name = respelt, *end; found && *(name += strspn(name, "/")); name = end) {
		end = strchrnul(name, '/');
		char separator = *end;
		*end = '\0';
		found = fstatat(base, respelt, &file, 0) == 0 || respell_name(base, respelt, name);
		*end = separator;
	}
	if (found && strcmp(respelt, path) != 0)
		return respelt;
	free(respelt);
	return NULL;
}

char *respell_explain(const char *cause, const char *path, const char *respelt)
{
	size_t start = 0; /* of the first name that differs */
	bool by_case = false, by_slashes = false;
	for (size_t i = 0; path[i]; i++) {
		by_slashes |= path[i] == '\\';
		by_case |= path[i] != '\\' && path[i] != respelt[i];
		if (path[i] == '/' && !by_case && !by_slashes)
			start = i + 1;
	}
	return xasprintf("%s" BEFORE_SPELLING "%s" AFTER_SPELLING "%s%s%s", cause, respelt + start,
	                 by_case ? "letter case" : "", by_case && by_slashes ? " and " : "",
	                 by_slashes ? "backslashes" : "");
}

bool respell_as_explained(char *path, const char *explanation)
{
	const char *start = strstr(explanation, BEFORE_SPELLING);
	start = start ? start + strlen(BEFORE_SPELLING) : "";
	const char *end = strstr(start, AFTER_SPELLING);
	size_t length = end ? (size_t)(end - start) : 0, whole = strlen(path);
	if (!end || length > whole || strncasecmp(path + whole - length, start, length) != 0)
		return false;
	memcpy(path + whole - length, start, length);
	return true;
}
