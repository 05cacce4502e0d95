#ifndef DAEMON_DOCTOR_PROGRAMS_H
#define DAEMON_DOCTOR_PROGRAMS_H

#include <stdbool.h>

#define DAEMON_NAME "scanstaged"

/* The other programs that want a card, as far as /proc shows them to this user. */
struct programs {
	bool has_daemon;
	/* One that draws without a desktop. It lets go of its card before each game. */
	const char *front_end; /* or NULL */
	int front_end_pid;
	char front_end_card[32]; /* empty between games, or if the user may not look */
};

void programs_find(struct programs *programs);
/* Whether `scanstage run` is among its ancestors. */
bool program_is_under_run(int pid);

#endif
