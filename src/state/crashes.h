#ifndef STATE_CRASHES_H
#define STATE_CRASHES_H

/*
 * Counts the runs in a row that a restored state may have ended: by any death while it is being
 * restored, or by a fault or the watchdog's abort in the minute after. The count is in the runtime
 * folder, so a power cut clears it. There is one for the process, as there is one set of signals.
 */

#define MAX_CRASHES 2

/* Returns the count. With NULL for `folder`, nothing is counted. */
int crashes_open(const char *folder);
/* For a run that ends by itself. */
void crashes_close(void);

void crashes_begin_restore(void);
void crashes_end_restore(void);
/* The state is another now, and has no part in earlier crashes. */
void crashes_forgive(void);

#endif
