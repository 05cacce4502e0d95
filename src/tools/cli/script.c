#include "tools/cli/script.h"

#include <linux/major.h>
#include <linux/vt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

struct lineage {
	long parent, group, session, terminal;
};

/* Zeroes if it cannot be seen. */
static struct lineage read_lineage(pid_t id)
{
	char text[256];
	snprintf(text, sizeof(text), "/proc/%d/stat", (int)id);
	FILE *file = fopen(text, "re");
	text[file ? fread(text, 1, sizeof(text) - 1, file) : 0] = '\0';
	if (file)
		fclose(file);
	struct lineage lineage = { 0 };
	char *rest = strrchr(text, ')'); /* the end of its name, which its state follows */
	if (rest && strlen(rest) > strlen(") S")) {
		lineage.parent = strtol(rest + strlen(") S"), &rest, 10);
		lineage.group = strtol(rest, &rest, 10);
		lineage.session = strtol(rest, &rest, 10);
		lineage.terminal = strtol(rest, &rest, 10);
	}
	return lineage;
}

static bool is_shell(pid_t id)
{
	char path[32];
	snprintf(path, sizeof(path), "/proc/%d/exe", (int)id);
	struct stat program, shell;
	if (stat(path, &program) < 0)
		return false;
	bool found = false;
	for (const char *name; !found && (name = getusershell());)
		found = stat(name, &shell) == 0 && shell.st_dev == program.st_dev &&
		        shell.st_ino == program.st_ino;
	endusershell();
	return found;
}

static bool is_console(dev_t terminal)
{
	return major(terminal) == TTY_MAJOR && minor(terminal) <= MAX_NR_CONSOLES;
}

pid_t script_find(void)
{
	pid_t script = getppid();
	if (!is_shell(script))
		return 0;
	/* On a console, the script that ran a hook may go on to show a menu, as RetroPie's does. */
	for (;;) {
		struct lineage lineage = read_lineage(script);
		pid_t caller = (pid_t)lineage.parent;
		if (!is_console((dev_t)lineage.terminal) || !is_shell(caller) ||
		    getpgid(caller) != lineage.group)
			return script;
		script = caller;
	}
}
