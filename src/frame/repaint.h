#ifndef FRAME_REPAINT_H
#define FRAME_REPAINT_H

#include "frame/overlap.h"
#include "frame/recovery.h"
#include "frame/transition_state.h"
#include "frame/warm_up.h"

/* A transition that has ended, to be announced with the frame that shows its end. */
struct ending {
	uint64_t turn;
	char stage[MAX_NAME_LENGTH + 1]; /* empty if it has no path */
};

/* What all screens share, since they take their time from the same clients. */
struct repaint_group {
	int64_t rest_until; /* no turn starts before this */
	int64_t warm_up_deadline;
};

struct turn {
	bool is_new;     /* it has a frame that differs from the last */
	bool is_stepped; /* by the manual clock, which promises a frame, so it counts as one */
};

/*
 * When a screen's frames are made, and who waits for them. Each turn of the loop shows a frame,
 * or lets the last one stay for a refresh if it would be the same.
 * While the output takes no frames, a turn draws nothing and ends at once: transitions still run
 * their course and waiters are woken, but a stage that merely moves costs nothing.
 */
struct repaint {
	struct repaint_group *group;
	struct transition_state *transition;
	struct recovery *recovery;
	struct scene_clock *clock;
	struct clock_watcher watcher;

	struct overlap overlap;

	/* Of the next turn. */
	enum {
		REPAINT_IDLE,
		REPAINT_SCHEDULED, /* `timer` will start it */
		REPAINT_QUEUED,    /* it is drawn, and waits for the one in flight */
	} state;
	struct turn next, flying;
	bool is_flipping;          /* the output will end `flying`, or else `flip_timeout` */
	struct output_state frame; /* that `next` has drawn */
	sd_event_source *timer, *flip_timeout, *warm_up;
	sd_event_source *retry; /* draws again what there was no memory for */
	uint64_t turns, frames, dropped;
	int64_t presented_at;
	int64_t ended, work;      /* when the last turn was drawn, and how long that took */
	unsigned additions;       /* of the stages in view, when last looked at */
	bool is_filling;          /* a turn is being put off for more of them */
	int64_t unfinished_since; /* frames have lacked some text; 0 if the last did not */
	bool follows_on;          /* the frame in flight was wanted straight after the one before */
	bool has_stepped;         /* since a turn was last started */
	bool change_is_unseen; /* no turn has been started since the last `show` or `transition` */

	struct list frame_waiters, stage_waiters;
	ARRAY(struct ending) endings;

	/* Set by the user. */
	struct screen_listener listener;
};

/* The first turn is scheduled. */
void repaint_init(struct repaint *repaint, struct repaint_group *group,
                  struct transition_state *state, struct recovery *recovery,
                  struct scene_clock *clock);
/* Takes a zeroed one too. */
void repaint_finish(struct repaint *repaint);

/* Schedules a turn, if one is needed. */
void repaint_schedule(struct repaint *repaint);
/* When the output is interrupted: forgets the frame in flight, and starts on a new one. */
void repaint_restart(struct repaint *repaint);
/* After `transition` has begun in the transition state. It is NULL for a cut. */
void repaint_begin_change(struct repaint *repaint, const struct transition_options *transition);
/* As screen_wait_for_changes. */
bool repaint_wait_for_changes(struct repaint *repaint, struct screen_waiter *waiter);

#endif
