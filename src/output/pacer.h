#ifndef OUTPUT_PACER_H
#define OUTPUT_PACER_H

#include <systemd/sd-event.h>

#include "base/error.h"

/* Tells when a frame is on screen, and stands in for the vertical blank where there is none. */
struct pacer {
	int64_t period;         /* of one refresh, in nanoseconds */
	sd_event_source *timer; /* enabled only while a frame is held */
	int64_t last;           /* when the previous frame was presented */
	int64_t due;            /* when the held frame will be */
	enum {
		PACER_IDLE,
		PACER_SUBMITTED,
		PACER_HURRIED,
		PACER_HOLDING
	} state;
	void (*flipped)(struct pacer *pacer); /* for its output, ahead of `presented` */

	/*
	 * Set by the output's user. Called from the event loop when the frame in flight is on
	 * screen, with that moment on CLOCK_MONOTONIC. It never comes faster than the mode's rate,
	 * even from a card that completes flips at once.
	 */
	void (*presented)(void *data, int64_t time);
	void *data;
};

void pacer_init(struct pacer *pacer, sd_event *loop, int64_t period,
                void (*flipped)(struct pacer *pacer));
/* Takes a zeroed pacer too. */
void pacer_finish(struct pacer *pacer);

/* A frame is in flight. One of the next two calls completes it. */
void pacer_submit(struct pacer *pacer);
/* Presents it at once: a true vertical blank showed it at `time`. */
void pacer_present(struct pacer *pacer, int64_t time);
/* Presents it at the next whole number of periods after the previous frame. */
void pacer_hold(struct pacer *pacer);
/* Forgets it, if there is one. */
void pacer_cancel(struct pacer *pacer);

/* Cuts short the hold of the frame in flight, if there is one. */
void pacer_hurry(struct pacer *pacer);

#endif
