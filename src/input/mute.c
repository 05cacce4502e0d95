#include "input/mute.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <systemd/sd-bus.h>
#include <systemd/sd-login.h>
#include <unistd.h>

#include "base/log.h"

#define LOGIND_PATIENCE_US 5000000
#define GUARD_NAME "scanstage-unmute"

/*
 * Unlike a grab, the mode outlives us. This child waits for the pipe to close, as it does however
 * we end, and puts the mode back.
 */
void mute_guard_if_called(int argc, char **argv)
{
	if (argc != 2 || strcmp(argv[0], GUARD_NAME) != 0)
		return;
	char byte;
	while (read(STDOUT_FILENO, &byte, 1) < 0 && errno == EINTR)
		continue;
	_exit(ioctl(STDIN_FILENO, KDSKBMODE, strtoul(argv[1], NULL, 10)) < 0);
}

/* A mere fork would hold on to our memory, and through its mappings to the card. */
static bool start_guard(struct mute *mute)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	posix_spawn_file_actions_t files;
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, mute->terminal, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, ends[0], STDOUT_FILENO);
	posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO);
	sigset_t all;
	sigfillset(&all);
	posix_spawnattr_t attributes;
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &all);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	char name[] = GUARD_NAME, mode[16];
	snprintf(mode, sizeof(mode), "%d", mute->saved_mode);
	bool has_started = posix_spawn(&mute->guard, "/proc/self/exe", &files, &attributes,
	                               (char *[]){ name, mode, NULL }, environ) == 0;
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&files);
	close(ends[0]);
	mute->guard_fd = ends[1];
	if (!has_started) {
		close(ends[1]);
		mute->guard = 0;
	}
	return has_started;
}

/* Takes the descriptor, or -1. One that is mute already is left to whoever did that. */
static bool mute_terminal(struct mute *mute, int terminal)
{
	if (terminal < 0)
		return false;
	mute->terminal = terminal;
	bool is_console = ioctl(terminal, KDGKBMODE, &mute->saved_mode) == 0;
	if (!is_console || mute->saved_mode == K_OFF || !start_guard(mute)) {
		close(terminal);
		return is_console && mute->saved_mode == K_OFF;
	}
	if (ioctl(terminal, KDSKBMODE, (unsigned long)K_OFF) < 0)
		mute_end(mute);
	return mute->guard;
}

static int open_terminal(const char *path)
{
	return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

bool mute_own_console(struct mute *mute)
{
	return mute->guard || mute->logind ||
	       mute_terminal(mute, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) ||
	       mute_terminal(mute, open_terminal("/dev/tty"));
}

/*
 * The kernel lets an ordinary user mute no console but their process's own. logind mutes that of
 * any of the user's sessions, for as long as the connection which asks for it lasts.
 */
static bool mute_session(struct mute *mute)
{
	char *session = NULL, *type = NULL, *path = NULL;
	bool is_mute = sd_seat_get_active("seat0", &session, NULL) >= 0 &&
	               sd_session_get_type(session, &type) >= 0 && strcmp(type, "tty") == 0 &&
	               sd_bus_path_encode("/org/freedesktop/login1/session", session, &path) >= 0 &&
	               sd_bus_open_system(&mute->logind) >= 0 &&
	               sd_bus_set_method_call_timeout(mute->logind, LOGIND_PATIENCE_US) >= 0 &&
	               sd_bus_call_method(mute->logind, "org.freedesktop.login1", path,
	                                  "org.freedesktop.login1.Session", "TakeControl", NULL,
	                                  NULL, "b", false) >= 0;
	free(session);
	free(type);
	free(path);
	if (!is_mute)
		mute_end(mute);
	return is_mute;
}

void mute_any_console(struct mute *mute)
{
	if (!mute_own_console(mute) && !mute_terminal(mute, open_terminal("/dev/tty0")) &&
	    !mute_session(mute))
		log_info(
			"keys also reach the console during this loan; to mute it, log in there as "
			"this user, or use the service");
}

void mute_end(struct mute *mute)
{
	mute->logind = sd_bus_close_unref(mute->logind);
	if (!mute->guard)
		return;
	ioctl(mute->terminal, KDSKBMODE, (unsigned long)mute->saved_mode);
	kill(mute->guard, SIGKILL);
	waitpid(mute->guard, NULL, 0);
	close(mute->guard_fd);
	close(mute->terminal);
	mute->guard = 0;
}
