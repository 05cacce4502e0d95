#ifndef BASE_LOOP_H
#define BASE_LOOP_H

#include <systemd/sd-event.h>

/*
 * sd-event cannot be entered from one of its own handlers. So a handler leaves work that may be
 * long until it has returned, and that work can then yield to the sources that make frames: those
 * of SD_EVENT_PRIORITY_IMPORTANT or above. All others wait until it is done.
 */

/* Calls loop_run_frames once the work's half-made changes are out of sight, or not at all. */
typedef void loop_guard(void *data);
void loop_run_frames(void);

/* As sd_event_loop. */
int loop_run(sd_event *loop, loop_guard *guard, void *data);
/*
 * For the end of a handler. `work` runs before any further handler, or else, during a yield, after
 * the work that yields. Without loop_run it runs at once, and never yields.
 */
void loop_hand_off(void (*work)(void *data), void *data);

/* For each step of handed-off work. Does nothing elsewhere, or until a slice of time is over. */
void loop_yield(void);

#endif
