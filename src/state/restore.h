#ifndef STATE_RESTORE_H
#define STATE_RESTORE_H

#include "state/record.h"

/*
 * Makes the records' requests again, through the ordinary methods and with the rights that they
 * had. Clients wait for that, so that what they ask comes after it. A request that lacks a file is
 * tried again now and then, since the file may be on a disk that is mounted late.
 */
struct restore {
	struct server *server;
	struct list *records;
	const char *copies_folder;
	bool has_new_first_stage; /* a `stage` setting has been edited */
	/* What the screen showed cannot be shown now, but `may_come` with its file. */
	void (*failed)(struct restore *restore, struct screen *screen, bool may_come);

	/* Its own. */
	sd_event_source *hold_timer, *retry_timer;
	int64_t retry_delay;
	bool is_first_round, is_impatient;
	bool awaits_setting; /* the settings' schedule has yet to be started */
};

/* Once the members above are set. Starts on the records that are REPLAY_DUE, and on the
 * settings' schedule if none of them is one. */
void restore_start(struct restore *restore);
void restore_finish(struct restore *restore);
/* After records have been removed, since others may have waited for them. */
void restore_advance(struct restore *restore);

/* The record that the transaction is making again, or NULL. */
struct record *restore_record_of(const struct transaction *transaction);

#endif
