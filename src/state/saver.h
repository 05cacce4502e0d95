#ifndef STATE_SAVER_H
#define STATE_SAVER_H

#include "state/record.h"
#include "state/store.h"

/* Each kind of change may cause this many writes to the disk in a row, and then one in a period. */
#define SAVE_BURST 5
#define SAVE_PERIOD_SECONDS 60

/* They are rationed apart, so that a running score does not hold up a new picture. */
enum change {
	CHANGE_REQUEST,
	CHANGE_VARIABLE,
	CHANGE_PLACE,
	CHANGE_KINDS,
};

/* Decides when the state is written. Workers first copy the records' files, and then write it. */
struct saver {
	struct server *server;
	struct store *store;
	struct list *records;
	json_t *(*describe)(struct saver *saver); /* gives what is to be written */

	/* Its own. Times are by the real clock. */
	sd_event_source *timer, *deadline;
	struct writing *writing;
	struct ration {
		int64_t due, paid_until;
	} rations[CHANGE_KINDS];
	bool has_changed; /* since the last write of any kind */
	int64_t rest_until, retry_at, retry_delay, recopy_at;
	bool has_complained;
};

/* Once the members above are set. Takes over the store. */
void saver_init(struct saver *saver);
/* Once the records have gone. */
void saver_finish(struct saver *saver);

void saver_note(struct saver *saver, enum change change);
/* For a change that is likely to be replaced soon: leaves its files alone for that long. */
void saver_postpone(struct saver *saver, int64_t delay);
/* Writes what is pending, and then ends the event loop. */
void saver_stop(struct saver *saver);

#endif
