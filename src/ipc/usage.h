#ifndef IPC_USAGE_H
#define IPC_USAGE_H

#include <sys/types.h>

#include "base/list.h"

/* What all connections have only so much of. */
enum supply {
	SUPPLY_PLACES,
	SUPPLY_DESCRIPTORS,
	SUPPLY_BYTES, /* of lines on their way in or out */
	SUPPLY_TURNS, /* a connection with lines left over wants one */
	SUPPLY_COUNT,
};

/* What one connection holds. */
struct share {
	struct list link;
	pid_t process;
	size_t held[SUPPLY_COUNT];
};

/*
 * Says who must give way when a supply runs out. It goes by process, so more sockets win nothing.
 */
struct usage {
	struct list shares; /* oldest first */
	size_t total[SUPPLY_COUNT];
};

void usage_add(struct usage *usage, struct share *share, pid_t process);
void usage_remove(struct usage *usage, struct share *share);
void usage_set(struct usage *usage, struct share *share, enum supply supply, size_t amount);

/*
 * A share of the process that holds most, provided that it would still hold more than `process`
 * after giving it one. Otherwise NULL.
 */
struct share *usage_find_hoarder(const struct usage *usage, enum supply supply, pid_t process);
/* A share that must go for the rest to be within `budget`, or NULL. The largest does not count. */
struct share *usage_find_excess(const struct usage *usage, enum supply supply, size_t budget);

#endif
