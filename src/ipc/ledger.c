#include "ipc/ledger.h"

void ledger_add(struct ledger *ledger, struct share *share, pid_t process)
{
	*share = (struct share){ .process = process };
	list_append(&ledger->shares, &share->link);
	ledger_set(ledger, share, SUPPLY_PLACES, 1);
}

void ledger_remove(struct ledger *ledger, struct share *share)
{
	for (enum supply supply = 0; supply < SUPPLY_COUNT; supply++)
		ledger_set(ledger, share, supply, 0);
	list_remove(&share->link);
}

void ledger_set(struct ledger *ledger, struct share *share, enum supply supply, size_t amount)
{
	ledger->total[supply] += amount - share->held[supply];
	share->held[supply] = amount;
}

static size_t held_by(const struct ledger *ledger, enum supply supply, pid_t process,
                      const struct share *spared)
{
	size_t sum = 0;
	list_for_each(struct share, share, &ledger->shares, link)
		if (share != spared && share->process == process)
			sum += share->held[supply];
	return sum;
}

/* The largest share of the process that holds most. Of equal ones, the newest has least to lose. */
static struct share *find_greediest(const struct ledger *ledger, enum supply supply,
                                    const struct share *spared)
{
	struct share *found = NULL;
	size_t most = 0;
	list_for_each(struct share, share, &ledger->shares, link) {
		if (share == spared)
			continue;
		size_t sum = found && found->process == share->process
		                     ? most
		                     : held_by(ledger, supply, share->process, spared);
		if (!found || sum > most ||
		    (sum == most && share->held[supply] >= found->held[supply])) {
			found = share;
			most = sum;
		}
	}
	return found;
}

struct share *ledger_find_hoarder(const struct ledger *ledger, enum supply supply, pid_t process)
{
	struct share *share = find_greediest(ledger, supply, NULL);
	return share && held_by(ledger, supply, share->process, NULL) >
	                               held_by(ledger, supply, process, NULL) + 1
	               ? share
	               : NULL;
}

struct share *ledger_find_excess(const struct ledger *ledger, enum supply supply, size_t budget)
{
	if (ledger->total[supply] <= budget)
		return NULL;
	const struct share *largest = NULL;
	list_for_each(struct share, share, &ledger->shares, link)
		if (!largest || share->held[supply] > largest->held[supply])
			largest = share;
	return largest && ledger->total[supply] - largest->held[supply] > budget
	               ? find_greediest(ledger, supply, largest)
	               : NULL;
}
