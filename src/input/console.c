#include "input/console.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <signal.h>
#include <sys/ioctl.h>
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
	/* Not in a service, which leads its session. There, Ctrl and C are a player's buttons. */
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
