#ifndef INPUT_MUTE_H
#define INPUT_MUTE_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * For when keyboards cannot be grabbed: makes a console ignore them, until mute_end or the end of
 * the process. Starts as zeroes. Every call may be repeated.
 */
struct mute {
	pid_t guard; /* 0 unless we have set the mode ourselves */
	int guard_fd, terminal, saved_mode;
	struct sd_bus *logind; /* NULL unless that has done it for us */
};

/* The console that we were started on. False if there is none. */
bool mute_own_console(struct mute *mute);
/* That, or else the one on the screen, which takes root or a login there. A failure is logged. */
void mute_any_console(struct mute *mute);
void mute_end(struct mute *mute);

/* First in main: does not return if this process is the one that unmutes after a crash. */
void mute_guard_if_called(int argc, char **argv);

#endif
