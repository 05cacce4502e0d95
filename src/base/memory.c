#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cgroup.h"

#define STATM "/proc/self/statm"
#define MAX_MARGIN (INT64_C(64) << 20)
#define DRIVER_RESERVE (8 << 20) /* for compiling a shader */

static struct {
	int statm;           /* held open, since descriptors may run out */
	struct cache *cache; /* NULL until memory_init */
	void (*shed)(void *data);
	void *shed_data;
	/* By use: the estimated growth since there was last seen to be room. */
	size_t unchecked[MEMORY_DRAWN + 1];

	pthread_mutex_t lock; /* for all below */
	int64_t budget, cgroup_limit, set_aside, shared;
	int claims;
	int64_t claimed;
	int64_t unclaimed; /* the room that is sure to be left once the claims are all used */
} memory = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Under the tightest limit. */
struct room {
	int64_t free, limit;
	const char *name;
	bool counts_gaps; /* in the heap, which malloc has free but cannot give back */
};

bool memory_init(struct cache *cache, struct error *error)
{
	memory.statm = open(STATM, O_RDONLY | O_CLOEXEC);
	if (memory.statm < 0)
		return error_set(error, STATM ": %s", strerror(errno));
	memory.cache = cache;
	/* Other programs share the machine. A cgroup also pays for our code and our buffers. */
	int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	memory.cgroup_limit = cgroup_memory_limit();
	memory.budget = MIN(machine / 2, memory.cgroup_limit / 4 * 3);
	return true;
}

void memory_finish(void)
{
	if (memory.cache)
		close(memory.statm);
	memory.cache = NULL;
	memory.shed = NULL;
}

void memory_set_budget(size_t bytes)
{
	pthread_mutex_lock(&memory.lock);
	memory.budget = (int64_t)bytes;
	pthread_mutex_unlock(&memory.lock);
}

void memory_set_aside(ptrdiff_t change)
{
	pthread_mutex_lock(&memory.lock);
	memory.set_aside += change;
	pthread_mutex_unlock(&memory.lock);
}

void memory_count_shared(ptrdiff_t change)
{
	pthread_mutex_lock(&memory.lock);
	memory.shared += change;
	pthread_mutex_unlock(&memory.lock);
}

void memory_set_shedder(void (*shed)(void *data), void *data)
{
	memory.shed = shed;
	memory.shed_data = data;
}

static int64_t margin_of(int64_t limit)
{
	return MIN(limit / 8, MAX_MARGIN);
}

/* These are the kernel's, which fails any allocation there, or kills. So we keep our distance. */
static void heed_limit(struct room *room, int64_t limit, const char *name, int64_t used,
                       bool counts_gaps)
{
	int64_t free = limit - MAX(margin_of(limit), memory.set_aside + DRIVER_RESERVE) - used;
	if (free < room->free)
		*room = (struct room){ free, limit, name, counts_gaps };
}

static int64_t rlimit_of(int resource)
{
	struct rlimit rlimit;
	return getrlimit(resource, &rlimit) < 0 ? INT64_MAX
	                                        : (int64_t)MIN(rlimit.rlim_cur, INT64_MAX);
}

/* The budget is for the resident pages that no file backs: those that the kernel cannot drop. */
static struct room measure(void)
{
	enum {
		SIZE,
		RESIDENT,
		SHARED,
		DATA = 5
	};
	char text[160] = "", *rest = text;
	int64_t used[DATA + 1] = { 0 };
	if (pread(memory.statm, text, sizeof(text) - 1, 0) > 0)
		for (size_t i = 0; i < LENGTH(used); i++)
			used[i] = strtoll(rest, &rest, 10) * sysconf(_SC_PAGESIZE);
	int64_t anonymous = used[RESIDENT] - used[SHARED] + memory.shared;
	struct room room = { memory.budget - anonymous, memory.budget, "memory-budget", false };
	heed_limit(&room, memory.cgroup_limit, "cgroup's limit", anonymous, false);
	heed_limit(&room, rlimit_of(RLIMIT_DATA), "RLIMIT_DATA", used[DATA], true);
	heed_limit(&room, rlimit_of(RLIMIT_AS), "RLIMIT_AS", used[SIZE], true);
	return room;
}

static void refuse(struct room room, struct error *error)
{
	if (error)
		error_format(error,
		             "the daemon may take at most %jd MB of memory; remove what is not in "
		             "use, or raise its %s",
		             (intmax_t)(room.limit >> 20), room.name);
}

/* Returns how many bytes are lacking. If none are, they are no longer anyone else's to claim. */
static int64_t take(enum memory_use use, size_t bytes, struct memory_claim *claim,
                    struct error *error)
{
	pthread_mutex_lock(&memory.lock);
	struct room room = measure();
	/* The kernel counts some part of the claims already. */
	int64_t left =
		CLAMP(memory.unclaimed, room.free - memory.claimed, room.free) - (int64_t)bytes;
	int64_t margin = margin_of(room.limit), lacking = -left;
	/* With no other task to wait for, a coarse frame is better than a refusal. */
	if (claim && memory.claims > (claim->held > 0))
		lacking += margin / 2;
	/* Claims are about to end, so a request may use the margin until they have. */
	if (use == MEMORY_KEPT)
		lacking += MAX(margin - memory.claimed, 0);
	if (lacking > 0 && left >= 0 && room.counts_gaps && bytes <= MEMORY_UNKNOWN)
		lacking -= (int64_t)mallinfo2().fordblks;

	if (lacking > 0)
		refuse(room, error);
	else
		memory.unclaimed = left;
	if (lacking <= 0 && claim) {
		memory.claims += claim->held == 0;
		memory.claimed += (int64_t)bytes;
		claim->held += bytes;
	}
	pthread_mutex_unlock(&memory.lock);
	return lacking;
}

static bool take_from_cache(enum memory_use use, size_t bytes, struct memory_claim *claim,
                            struct error *error)
{
	struct cache *cache = memory.cache;
	int64_t lacking;
	bool may_shed = use != MEMORY_DRAWN;
	while (cache && (lacking = take(use, bytes, claim, error)) > 0) {
		size_t before = cache->bytes;
		/* At least half, so that a task of many steps starts again only a few times. */
		cache_trim_to(cache,
		              (size_t)CLAMP((int64_t)before - lacking, 0, (int64_t)before / 2));
		if (cache->bytes == before) {
			if (!may_shed)
				return false;
			may_shed = false;
			if (memory.shed)
				memory.shed(memory.shed_data);
		}
		malloc_trim(0);
	}
	return true;
}

bool memory_allows(enum memory_use use, size_t bytes, struct error *error)
{
	size_t *unchecked = &memory.unchecked[use];
	*unchecked = MIN(*unchecked + bytes, MEMORY_UNKNOWN);
	if (*unchecked < MEMORY_UNKNOWN)
		return true;
	if (!take_from_cache(use, MAX(bytes, MEMORY_UNKNOWN), NULL, error))
		return false;
	*unchecked = 0;
	return true;
}

bool memory_reserve(struct memory_claim *claim, size_t bytes, struct error *error)
{
	if (!claim || !memory.cache)
		return true;
	claim->wanted += bytes;
	return claim->wanted <= claim->held ||
	       take(MEMORY_BRIEF, MAX(claim->wanted - claim->held, MEMORY_UNKNOWN), claim, error) <=
	               0;
}

bool memory_grant(struct memory_claim *claim, size_t bytes)
{
	return take_from_cache(MEMORY_BRIEF, bytes, claim, NULL);
}

void memory_release(struct memory_claim *claim)
{
	pthread_mutex_lock(&memory.lock);
	memory.claimed -= (int64_t)claim->held;
	memory.claims -= claim->held > 0;
	pthread_mutex_unlock(&memory.lock);
	*claim = (struct memory_claim){ 0 };
}

int memory_count_claims(void)
{
	pthread_mutex_lock(&memory.lock);
	int claims = memory.claims;
	pthread_mutex_unlock(&memory.lock);
	return claims;
}
