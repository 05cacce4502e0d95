#include "input/console.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <linux/kd.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"

#define WORD_BITS (sizeof(unsigned long) * CHAR_BIT)

/*
 * A grab parts a press from its release: the console would keep a Ctrl from before it for ever, and
 * be typed at by a key still repeating after it. So the kernel is told that the keys are up.
 */
static void lift_keys(int fd)
{
	unsigned long held[KEY_CNT / WORD_BITS + 1] = { 0 };
	if (ioctl(fd, EVIOCGKEY(sizeof(held)), held) < 0)
		return;
	for (int key = 0; key < KEY_CNT; key++) {
		if (!(held[key / WORD_BITS] >> (key % WORD_BITS) & 1) || !input_key_name(key))
			continue;
		struct input_event events[] = {
			{ .type = EV_KEY, .code = key },
			{ .type = EV_SYN, .code = SYN_REPORT },
		};
		if (write(fd, events, sizeof(events)) < 0)
			return;
	}
}

bool console_grab(int fd)
{
	lift_keys(fd);
	return ioctl(fd, EVIOCGRAB, 1UL) == 0;
}

void console_ungrab(int fd)
{
	lift_keys(fd);
	ioctl(fd, EVIOCGRAB, 0UL);
}

void console_init(struct console *console)
{
	/* A service leads its session even if it has a terminal, and its players press Ctrl and C.
	 */
	int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	*console = (struct console){ .stops_on_ctrl_c = terminal >= 0 && getsid(0) != getpid() };
	if (terminal >= 0)
		close(terminal);
}

void console_watch(struct console *console, const struct input_report *event)
{
	if (!console->stops_on_ctrl_c || event->type != INPUT_EVENT_KEY)
		return;
	bool is_typed = event->pressed && event->device;
	if (event->code == KEY_LEFTCTRL)
		console->left_ctrl = is_typed;
	if (event->code == KEY_RIGHTCTRL)
		console->right_ctrl = is_typed;
	if (event->code == KEY_C && is_typed && (console->left_ctrl || console->right_ctrl)) {
		log_info("stopping for Ctrl+C on %s", event->device->name);
		kill(getpid(), SIGINT);
	}
}

/*
 * Unlike a grab, the mode outlives us. This child waits for the pipe to close, as it does however
 * we end, and puts the mode back.
 */
static _Noreturn void guard(int pipe_fd, int mode)
{
	sigset_t all;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	dup2(pipe_fd, STDOUT_FILENO);
	closefrom(STDERR_FILENO);
	char byte;
	while (read(STDOUT_FILENO, &byte, 1) < 0 && errno == EINTR)
		continue;
	_exit(ioctl(STDIN_FILENO, KDSKBMODE, (unsigned long)mode) < 0);
}

static bool start_guard(struct console *console)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	pid_t child = fork();
	if (child == 0)
		guard(ends[0], console->saved_mode);
	close(ends[0]);
	if (child < 0) {
		close(ends[1]);
		return false;
	}
	console->guard = child;
	console->guard_fd = ends[1];
	return true;
}

void console_mute(struct console *console)
{
	if (console->guard || ioctl(STDIN_FILENO, KDGKBMODE, &console->saved_mode) < 0)
		return;
	if (!start_guard(console) || ioctl(STDIN_FILENO, KDSKBMODE, (unsigned long)K_OFF) < 0) {
		log_error("cannot mute the console: %s; keys will reach it", strerror(errno));
		console_unmute(console);
	}
}

void console_unmute(struct console *console)
{
	if (!console->guard)
		return;
	ioctl(STDIN_FILENO, KDSKBMODE, (unsigned long)console->saved_mode);
	kill(console->guard, SIGKILL);
	waitpid(console->guard, NULL, 0);
	close(console->guard_fd);
	console->guard = 0;
}
