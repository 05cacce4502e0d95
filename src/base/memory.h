/*
 * Keeps the process within its budget and its rlimits, by what the kernel says that it takes. So
 * nothing need be counted where it is allocated or freed: a large step only asks before it begins.
 * Until memory_init, there is room for anything.
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/cache.h"
#include "base/error.h"

/* As an estimate: it could be any amount. */
#define MEMORY_UNKNOWN ((size_t)256 << 10)

/* Each leaves some room for those after it, so a full daemon still reads requests and draws. */
enum memory_use {
	MEMORY_KEPT,  /* what requests leave behind */
	MEMORY_BRIEF, /* the steps of workers */
	MEMORY_DRAWN, /* what frames need */
};

/* Room that is set aside for one task on a worker. Empty when zeroed. */
struct memory_claim {
	size_t held;
	size_t wanted; /* by its steps so far. If that is more than it holds, one was refused */
};

/* `cache` gives way first. The budget starts as a share of the machine's or the cgroup's memory. */
bool memory_init(struct cache *cache, struct error *error);
void memory_finish(void);
void memory_set_budget(size_t bytes);
/* Keeps more room, or less, under the kernel's limits for what is taken without asking. */
void memory_set_aside(ptrdiff_t change);
/* Counts more, or less, of clients' pages that we keep alive. The kernel calls those shared. */
void memory_count_shared(ptrdiff_t change);
/* Once the cache is empty, `shed` frees what else can be made again, but never for a frame. */
void memory_set_shedder(void (*shed)(void *data), void *data);

/* On the main thread: whether about `bytes` more may be taken now. `error` may be NULL. */
bool memory_allows(enum memory_use use, size_t bytes, struct error *error);

/* On a worker, before a step that takes up to `bytes`. A NULL `claim` is never refused. */
bool memory_reserve(struct memory_claim *claim, size_t bytes, struct error *error);
/* On the main thread: has a claim that holds nothing hold `bytes`, if the cache can make room. */
bool memory_grant(struct memory_claim *claim, size_t bytes);
/* Empties it. Whatever the task has kept, the kernel counts from now on. */
void memory_release(struct memory_claim *claim);
/* How many claims hold anything. */
int memory_count_claims(void);

#endif
