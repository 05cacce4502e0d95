#include "base/cgroup.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

/* Versions 2 and 1, each known by how its line in /proc/self/cgroup goes on after the number. */
static const struct source {
	const char *controller, *mount, *file;
} sources[] = {
	{ "::", "/sys/fs/cgroup", "memory.max" },
	{ "::", "/sys/fs/cgroup", "memory.high" },
	{ ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes" },
};

static int64_t read_limit(const struct source *source, const char *group, size_t length)
{
	char *path = xasprintf("%s%.*s/%s", source->mount, (int)length, group, source->file);
	char text[32];
	FILE *file = fopen(path, "re");
	int64_t limit = file && fgets(text, sizeof(text), file) ? strtoll(text, NULL, 10) : 0;
	if (file)
		fclose(file);
	free(path);
	return limit > 0 ? limit : INT64_MAX;
}

static int64_t lowest_limit(const struct source *source, const char *line)
{
	const char *group = line + strcspn(line, ":");
	int64_t lowest = INT64_MAX;
	if (strncmp(group, source->controller, strlen(source->controller)) != 0)
		return lowest;
	group += strlen(source->controller);
	for (size_t length = 0; group[length]; length++) {
		if (group[length] == '/' || group[length] == '\n') {
			int64_t limit = read_limit(source, group, length);
			lowest = MIN(lowest, limit);
		}
	}
	return lowest;
}

int64_t cgroup_memory_limit(void)
{
	int64_t lowest = INT64_MAX;
	FILE *file = fopen("/proc/self/cgroup", "re");
	if (!file)
		return lowest;
	char *line = NULL;
	for (size_t size = 0; getline(&line, &size, file) > 0;) {
		for (size_t i = 0; i < LENGTH(sources); i++) {
			int64_t limit = lowest_limit(&sources[i], line);
			lowest = MIN(lowest, limit);
		}
	}
	free(line);
	fclose(file);
	return lowest;
}
