#include "ipc/usage.h"

void usage_add(struct usage *usage, struct share *share, pid_t process)
{
	*share = (struct share){ .process = process };
	list_append(&usage->shares, &share->link);
	usage_set(usage, share, SUPPLY_PLACES, 1);
}

void usage_remove(struct usage *usage, struct share *share)
{
	for (enum supply supply = 0; supply < SUPPLY_COUNT; supply++)
		usage_set(usage, share, supply, 0);
	list_remove(&share->link);
}

void usage_set(struct usage *usage, struct share *share, enum supply supply, size_t amount)
{
	usage->total[supply] += amount - share->held[supply];
	share->held[supply] = amount;
}

static size_t held_by(const struct usage *usage, enum supply supply, pid_t process,
                      const struct share *spared)
{
	size_t sum = 0;
	list_for_each(struct share, share, &usage->shares, link)
		if (share != spared && share->process == process)
			sum += share->held[supply];
	return sum;
}

/* The largest share of the process that holds most. Of equal ones, the newest has least to lose. */
static struct share *find_greediest(const struct usage *usage, enum supply supply,
                                    const struct share *spared)
{
	struct share *found = NULL;
	size_t most = 0;
	list_for_each(struct share, share, &usage->shares, link) {
		if (share == spared)
			continue;
		size_t sum = found && found->process == share->process
		                     ? most
		                     : held_by(usage, supply, share->process, spared);
		if (!found || sum > most ||
		    (sum == most && share->held[supply] >= found->held[supply])) {
			found = share;
			most = sum;
		}
	}
	return found;
}

struct share *usage_find_hoarder(const struct usage *usage, enum supply supply, pid_t process)
{
	struct share *share = find_greediest(usage, supply, NULL);
	return share && held_by(usage, supply, share->process, NULL) >
	                               held_by(usage, supply, process, NULL) + 1
	               ? share
	               : NULL;
}

struct share *usage_find_excess(const struct usage *usage, enum supply supply, size_t budget)
{
	if (usage->total[supply] <= budget)
		return NULL;
	const struct share *largest = NULL;
	list_for_each(struct share, share, &usage->shares, link)
		if (!largest || share->held[supply] > largest->held[supply])
			largest = share;
	return largest && usage->total[supply] - largest->held[supply] > budget
	               ? find_greediest(usage, supply, largest)
	               : NULL;
}
