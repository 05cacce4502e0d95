#ifndef SERVER_PACE_H
#define SERVER_PACE_H

#include "server/transaction.h"

/* Holds a client's next frame back until its last has been on screen. */
struct pace {
	struct screen_waiter waiter;
	sd_event_source *timer; /* stands in for a screen that does not show it; or NULL */
	struct list held;       /* transactions */
};

void pace_init(struct pace *pace);
void pace_finish(struct pace *pace);

/* Whether the transaction may go on. If not, it waits. */
bool pace_admits(struct pace *pace, struct transaction *transaction);
/* Once a frame on `stage` has been committed. */
void pace_note_frame(struct pace *pace, struct server *server, const struct stage *stage);

#endif
