#include "base/process.h"

#include <poll.h>
#include <sys/pidfd.h>
#include <unistd.h>

void process_follow(struct process *process, int id)
{
	int descriptor = pidfd_open(id, 0);
	if (descriptor < 0)
		return;
	process_forget(process);
	*process = (struct process){ true, descriptor };
}

void process_forget(struct process *process)
{
	if (process->is_known)
		close(process->descriptor);
	process->is_known = false;
}

bool process_is_running(const struct process *process)
{
	return process->is_known &&
	       poll(&(struct pollfd){ .fd = process->descriptor, .events = POLLIN }, 1, 0) == 0;
}
