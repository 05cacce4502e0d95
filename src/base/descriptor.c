#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/util.h"

#define RESERVE 64

/* The kernel hands out the lowest free number, so a high one says that all below are taken. */
bool descriptor_is_reserved(int descriptor)
{
	struct rlimit limit;
	return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
	       (rlim_t)descriptor >= limit.rlim_cur - MIN(RESERVE, limit.rlim_cur / 4);
}

int descriptor_copy(int descriptor)
{
	int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
	if (copy < 0 || !descriptor_is_reserved(copy))
		return copy;
	close(copy);
	errno = EMFILE;
	return -1;
}
