#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <stdbool.h>

/* Another process, which a later one with the same id cannot pass for. Zeroed, it is none. */
struct process {
	bool is_known;
	int descriptor;
};

/* Changes nothing if there is no such process. */
void process_follow(struct process *process, int id);
void process_forget(struct process *process);
/* A zombie is not. */
bool process_is_running(const struct process *process);

#endif
