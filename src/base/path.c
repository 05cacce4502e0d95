#include "base/path.h"

#include <ctype.h>
#include <fnmatch.h>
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

char *path_beside(const char *owner, const char *path)
{
	const char *slash = strrchr(owner, '/');
	int folder = slash && path[0] != '/' ? (int)(slash - owner) + 1 : 0;
	char *joined = xasprintf("%.*s%s", folder, owner, path);
	for (char *c = joined + folder; (c = strchr(c, '\\'));)
		*c = '/';
	return joined;
}

char *path_from_uri(const char *uri)
{
	char *path = xstrdup(uri), *to = path;
	for (; *uri; uri++) {
		*to++ = *uri;
		if (*uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2])) {
			to[-1] = (char)strtol((char[]){ uri[1], uri[2], '\0' }, NULL, 16);
			uri += 2;
		}
	}
	*to = '\0';
	return path;
}

const char *const namesake_extensions[] = { ".png", ".webp", ".jpg", ".gif" };

char *path_with_extension(const char *path, const char *extension)
{
	const char *dot = strrchr(basename(path), '.');
	return xasprintf("%.*s%s", (int)(dot ? dot - path : (long)strlen(path)), path, extension);
}

bool path_is_descriptor(const char *path)
{
	return fnmatch("/dev/std*", path, 0) == 0 || fnmatch("/dev/fd/*", path, 0) == 0 ||
	       fnmatch("/proc/*/fd/*", path, 0) == 0;
}
