/*
 * The daemon holds both ends of the socket that jobs go through, and a thread starts the program
 * when that is readable. So no job is lost when the program ends, whether it was idle or killed.
 */
#include "media/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

#define MAX_FAILED_STARTS 3
#define GRACE_SECONDS 2

static struct {
	pthread_mutex_t lock;
	bool has_started;
	pthread_t thread;
	int ours, theirs;
	pid_t helper; /* 0 unless it is yet to be reaped */
} launcher = { .lock = PTHREAD_MUTEX_INITIALIZER };

char *launcher_find_program(struct error *error)
{
	char self[PATH_MAX] = "";
	if (readlink("/proc/self/exe", self, sizeof(self) - 1) > 0) {
		char *beside = xasprintf("%s/" HELPER_NAME, dirname(self));
		if (access(beside, X_OK) == 0)
			return beside;
		free(beside);
	}
	if (access(PKGLIBEXECDIR "/" HELPER_NAME, X_OK) == 0)
		return xstrdup(PKGLIBEXECDIR "/" HELPER_NAME);
	error_format(error,
	             "video, sound, WebP, HEIC, AVIF, BMP and SVG need the package " HELPER_NAME
	             ", which is not installed");
	return NULL;
}

/* In a session of its own, so that it has no terminal. Returns 0 if it fails. */
static pid_t spawn(void)
{
	char *path = launcher_find_program(&(struct error){ 0 });
	posix_spawn_file_actions_t files;
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, launcher.theirs, STDIN_FILENO);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
	sigset_t none;
	sigemptyset(&none);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
	char *words[] = { path, PACKAGE_VERSION, NULL };
	pid_t helper;
	if (!path || posix_spawn(&helper, path, &files, &attributes, words, environ) != 0)
		helper = 0;
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&files);
	free(path);
	return helper;
}

/* Returns false if it ended in a way that it might again. */
static bool run_helper(void)
{
	pid_t helper = spawn();
	if (!helper)
		return false;
	pthread_mutex_lock(&launcher.lock);
	launcher.helper = helper;
	pthread_mutex_unlock(&launcher.lock);

	siginfo_t info;
	while (waitid(P_PID, (id_t)helper, &info, WEXITED | WSTOPPED | WNOWAIT) == 0 &&
	       info.si_code == CLD_STOPPED)
		kill(helper, SIGCONT);

	pthread_mutex_lock(&launcher.lock);
	launcher.helper = 0;
	pthread_mutex_unlock(&launcher.lock);
	int status = 0;
	waitpid(helper, &status, 0);
	return status == 0;
}

/* False if none came in time, or the daemon is ending. */
static bool await_job(int timeout)
{
	struct pollfd watch = { .fd = launcher.theirs, .events = POLLIN };
	while (poll(&watch, 1, timeout) < 0 && errno == EINTR)
		continue;
	return watch.revents == POLLIN;
}

static void *keep_helper(void *data)
{
	pthread_setname_np(pthread_self(), "media");
	for (int failures = 0; await_job(-1);) {
		failures = !run_helper() && await_job(0) ? failures + 1 : 0;
		/* Their sockets close with them, which tells whoever waits. */
		while (failures >= MAX_FAILED_STARTS && await_job(0))
			recv(launcher.theirs, NULL, 0, MSG_DONTWAIT);
		failures %= MAX_FAILED_STARTS;
	}
	return NULL;
}

/* Returns an errno. */
static int start_thread(void)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return errno;
	launcher.ours = ends[0];
	launcher.theirs = ends[1];
	int result = pthread_create(&launcher.thread, NULL, keep_helper, NULL);
	if (result != 0) {
		close(ends[0]);
		close(ends[1]);
	}
	return result;
}

bool launcher_start(struct error *error)
{
	pthread_mutex_lock(&launcher.lock);
	int result = launcher.has_started ? 0 : start_thread();
	launcher.has_started = result == 0;
	pthread_mutex_unlock(&launcher.lock);
	return result == 0 ||
	       error_set(error, "cannot start " HELPER_NAME ": %s", strerror(result));
}

bool launcher_submit(const struct job *job, int file, int channel, struct error *error)
{
	if (!launcher_start(error))
		return false;
	return packet_send(launcher.ours, job, sizeof(*job), (int[]){ file, channel }, 2,
	                   MSG_DONTWAIT) ||
	       error_set(error, "cannot reach " HELPER_NAME ": %s", strerror(errno));
}

void launcher_restart(void)
{
	pthread_mutex_lock(&launcher.lock);
	if (launcher.helper)
		kill(launcher.helper, SIGKILL);
	pthread_mutex_unlock(&launcher.lock);
}

void launcher_finish(void)
{
	if (!launcher.has_started)
		return;
	close(launcher.ours);
	struct timespec deadline;
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += GRACE_SECONDS;
	if (pthread_timedjoin_np(launcher.thread, NULL, &deadline) != 0) {
		launcher_restart();
		pthread_join(launcher.thread, NULL);
	}
	close(launcher.theirs);
	launcher.has_started = false;
}
