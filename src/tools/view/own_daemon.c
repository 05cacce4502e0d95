#include "tools/view/own_daemon.h"

#include <err.h>
#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "scanstage/client.h"

#define PROGRAM "scanstaged"
#define MAX_SIDE 4096
#define START_POLL_US 10000

struct own_daemon {
	pid_t pid; /* 0 when there is none */
	int status;
	char *folder; /* NULL if the socket's is not ours */
	char *socket_path;
};

/* The stage's own size, so that each of its pixels is fetched once. The daemon reports mistakes. */
static char *mode_for(const char *stage_file)
{
	json_t *stage = NULL;
	FILE *file = fopen(stage_file, "re");
	if (file && fscanf(file, "\xef\xbb\xbf") != EOF) /* skips a byte order mark */
		stage = json_loadf(file, 0, NULL);
	double width = json_number_value(json_object_get(stage, "width"));
	double height = json_number_value(json_object_get(stage, "height"));
	json_decref(stage);
	if (file)
		fclose(file);
	if (MIN(width, height) < 1 || MAX(width, height) > MAX_SIDE)
		return xstrdup("640x480");
	return xasprintf("%dx%d", (int)width, (int)height);
}

static _Noreturn void become_daemon(const char *stage_file, const char *socket_path,
                                    char *const *flags)
{
	const char *fixed[] = {
		PROGRAM,    "--config", "/dev/null", "--mode",   mode_for(stage_file), "--output",
		"headless", "--stage",  stage_file,  "--socket", socket_path
	};
	size_t count = 0;
	while (flags[count])
		count++;
	char **arguments = xcalloc(LENGTH(fixed) + count + 1, sizeof(*arguments));
	memcpy(arguments, fixed, sizeof(fixed));
	memcpy(arguments + LENGTH(fixed), flags, count * sizeof(*flags));

	/* The one beside the viewer is of the same version. */
	char *viewer = realpath("/proc/self/exe", NULL);
	if (viewer)
		execv(xasprintf("%s/" PROGRAM, dirname(viewer)), arguments);
	execvp(PROGRAM, arguments);
	warn("cannot run " PROGRAM ", which a stage file needs");
	_exit(EXIT_FAILURE);
}

static bool listens(const char *socket_path)
{
	struct scanstage *client = scanstage_create(socket_path);
	bool connected = scanstage_connect(client) == SCANSTAGE_OK;
	scanstage_destroy(client);
	return connected;
}

static bool start(struct own_daemon *daemon, const char *stage_file, char *const *flags,
                  struct error *error)
{
	if (listens(daemon->socket_path))
		return error_set(error,
		                 "a daemon already listens at %s; leave out the file to watch it",
		                 daemon->socket_path);
	pid_t pid = fork();
	if (pid < 0)
		return error_set(error, "cannot start " PROGRAM ": %s", strerror(errno));
	if (pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		become_daemon(stage_file, daemon->socket_path, flags);
	}
	daemon->pid = pid;
	for (int status; !listens(daemon->socket_path); usleep(START_POLL_US))
		if (own_daemon_has_ended(daemon, &status))
			return error_set(error, PROGRAM " did not start");
	return true;
}

static bool place_socket(struct own_daemon *daemon, const char *socket_path, struct error *error)
{
	if (socket_path) {
		daemon->socket_path = xstrdup(socket_path);
		return true;
	}
	const char *parent = getenv("XDG_RUNTIME_DIR");
	char *folder = xasprintf("%s/scanstage-XXXXXX", parent && *parent ? parent : "/tmp");
	if (!mkdtemp(folder)) {
		error_format(error, "cannot make %s: %s; give --socket", folder, strerror(errno));
		free(folder);
		return false;
	}
	daemon->folder = folder;
	daemon->socket_path = xasprintf("%s/socket", folder);
	return true;
}

static bool check_file(const char *path, struct error *error)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return error_set(error, "%s: %s", path, strerror(errno));
	if (S_ISSOCK(status.st_mode))
		return error_set(error, "%s is a socket; give it with --socket", path);
	return S_ISREG(status.st_mode) || error_set(error, "%s is not a file", path);
}

struct own_daemon *own_daemon_create(const char *stage_file, const char *socket_path,
                                     char *const *flags, struct error *error)
{
	struct own_daemon *daemon = xcalloc(1, sizeof(*daemon));
	if (check_file(stage_file, error) && place_socket(daemon, socket_path, error) &&
	    start(daemon, stage_file, flags, error))
		return daemon;
	own_daemon_destroy(daemon);
	return NULL;
}

void own_daemon_destroy(struct own_daemon *daemon)
{
	if (!daemon)
		return;
	if (daemon->pid) {
		kill(daemon->pid, SIGTERM);
		TEMP_FAILURE_RETRY(waitpid(daemon->pid, NULL, 0));
	}
	if (daemon->folder) {
		unlink(daemon->socket_path); /* which a crash leaves */
		rmdir(daemon->folder);
	}
	free(daemon->folder);
	free(daemon->socket_path);
	free(daemon);
}

const char *own_daemon_socket(const struct own_daemon *daemon)
{
	return daemon->socket_path;
}

bool own_daemon_has_ended(struct own_daemon *daemon, int *status)
{
	if (daemon->pid && waitpid(daemon->pid, &daemon->status, WNOHANG) != 0)
		daemon->pid = 0;
	*status = daemon->status;
	return !daemon->pid;
}
