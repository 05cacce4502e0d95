#ifndef OUTPUT_PACER_H
#define OUTPUT_PACER_H

#include "output/output.h"

/* Calls an output's `presented`, and stands in for the vertical blank where there is none. */
struct pacer {
	struct output *output;
	sd_event_source *timer; /* enabled only while a frame is held */
	int64_t last;           /* when the previous frame was presented */
	int64_t due;            /* when the held frame will be */
	enum {
		PACER_IDLE,
		PACER_SUBMITTED,
		PACER_HURRIED,
		PACER_HOLDING
	} state;
};

bool pacer_init(struct pacer *pacer, struct output *output, sd_event *loop, struct error *error);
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
