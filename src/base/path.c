#include "base/path.h"

#include <string.h>

#include "base/alloc.h"

char *path_clean(const char *absolute)
{
	char *copy = xstrdup(absolute), *clean = xcalloc(strlen(copy) + 2, 1), *end = clean, *rest;
	for (char *name = strtok_r(copy, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
		if (strcmp(name, "..") == 0) {
			while (end > clean && *--end != '/')
				continue;
		} else if (strcmp(name, ".") != 0) {
			*end++ = '/';
			end = stpcpy(end, name);
		}
	}
	*end = '\0';
	free(copy);
	return clean;
}
