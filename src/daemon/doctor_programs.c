#include "daemon/doctor_programs.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

#define NAME_LENGTH 15 /* the kernel keeps no more */
#define MAX_ANCESTORS 64

struct task {
	char name[NAME_LENGTH + 1];
	int parent;
};

static FILE *open_part(int pid, const char *part)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/%s", pid, part);
	return fopen(path, "re");
}

/* The line is "PID (NAME) STATE PARENT ...". False for a zombie. */
static bool read_task(struct task *task, int pid)
{
	char line[128] = "";
	FILE *file = open_part(pid, "stat");
	if (!file)
		return false;
	char *start = fgets(line, sizeof(line), file) ? strchr(line, '(') : NULL;
	char *end = strrchr(line, ')');
	fclose(file);
	if (!start || !end || strlen(end) < strlen(") S 1") || end[2] == 'Z')
		return false;
	snprintf(task->name, sizeof(task->name), "%.*s", (int)(end - start - 1), start + 1);
	task->parent = (int)strtol(end + strlen(") S"), NULL, 10);
	return true;
}

static const char *front_end_called(const char *name)
{
	static const char *const known[] = {
		"attract",  "attractplus", "emulationstation", "es-de",
		"kodi-gbm", "kodi.bin",    "pegasus-fe",       "retroarch",
	};
	for (size_t i = 0; i < LENGTH(known); i++)
		if (strncmp(name, known[i], NAME_LENGTH) == 0)
			return known[i];
	return NULL;
}

static bool is_on_desktop(int pid)
{
	FILE *file = open_part(pid, "environ");
	if (!file)
		return false;
	bool has_display = false;
	char *variable = NULL;
	for (size_t room = 0; !has_display && getdelim(&variable, &room, '\0', file) > 0;)
		has_display = strstr(variable, "DISPLAY=") == variable ||
		              strstr(variable, "WAYLAND_DISPLAY=") == variable;
	free(variable);
	fclose(file);
	return has_display;
}

static void find_open_card(struct programs *programs, int pid)
{
	char *pattern = xasprintf("/proc/%d/fd/*", pid);
	glob_t links = { 0 };
	glob(pattern, GLOB_NOSORT, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		char path[sizeof(programs->front_end_card)] = "";
		if (readlink(links.gl_pathv[i], path, sizeof(path) - 1) > 0 &&
		    strstr(path, "/dev/dri/card") == path)
			memcpy(programs->front_end_card, path, sizeof(path));
	}
	globfree(&links);
	free(pattern);
}

void programs_find(struct programs *programs)
{
	*programs = (struct programs){ 0 };
	glob_t paths = { 0 };
	glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		int pid = (int)strtol(paths.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		struct task task;
		if (pid == getpid() || !read_task(&task, pid))
			continue;
		programs->has_daemon |= strcmp(task.name, DAEMON_NAME) == 0;
		const char *name = front_end_called(task.name);
		if (!name || is_on_desktop(pid))
			continue;
		/* The oldest is the one to start differently, and not an emulator of its. */
		if (!programs->front_end) {
			programs->front_end = name;
			programs->front_end_pid = pid;
		}
		find_open_card(programs, pid);
	}
	globfree(&paths);
}

bool program_is_under_run(int pid)
{
	struct task task;
	for (int i = 0; i < MAX_ANCESTORS && read_task(&task, pid); i++, pid = task.parent)
		if (strcmp(task.name, "scanstage") == 0)
			return true;
	return false;
}
