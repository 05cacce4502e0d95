#ifndef BASE_CGROUP_H
#define BASE_CGROUP_H

#include <stdint.h>

/* The lowest limit on the memory of this process's cgroup and those above it, or INT64_MAX. */
int64_t cgroup_memory_limit(void);

#endif
