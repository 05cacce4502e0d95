#ifndef TEXT_BACKGROUND_H
#define TEXT_BACKGROUND_H

#include <stdbool.h>

/*
 * Loads what a layout turns out to need, one thing at a time, on a thread that lasts only as long.
 * Nothing calls back: a text that waits asks again in the next frame. For the main thread only.
 */
struct background_job {
	void (*run)(struct background_job *job);
	bool is_done; /* until then, all that `run` touches is its own */
};

/* Starts the job if it is not done, and no other is running. */
bool background_has_done(struct background_job *job);
bool background_is_busy(void);
/* Sleeps for a small part of a frame. */
void background_pause(void);
/* Until the job that is running, if any, is done. */
void background_wait(void);

#endif
