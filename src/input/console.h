#ifndef INPUT_CONSOLE_H
#define INPUT_CONSOLE_H

#include <sys/types.h>

#include "input/event.h"

/*
 * Keeps a device's events from the console and from every other program, until it is closed or the
 * process ends. Fails if another program has done so.
 */
bool console_grab(int fd);
void console_ungrab(int fd);

/* The terminal that the daemon was started from. */
struct console {
	bool stops_on_ctrl_c;
	bool left_ctrl, right_ctrl;
};

void console_init(struct console *console);

/* Does for Ctrl+C what the terminal would, if a person started us from one: sends SIGINT. */
void console_watch(struct console *console, const struct input_report *event);

#endif
