#include "output/pacer.h"

#include <assert.h>

#include "base/timer.h"

static int on_timer(sd_event_source *source, uint64_t microseconds, void *data)
{
	struct pacer *pacer = data;
	pacer_present(pacer, pacer->due);
	return 0;
}

void pacer_init(struct pacer *pacer, sd_event *loop, int64_t period,
                void (*flipped)(struct pacer *pacer))
{
	*pacer = (struct pacer){ .period = period, .flipped = flipped, .last = monotonic_now() };
	pacer->timer = add_timer(loop, on_timer, pacer);
	sd_event_source_set_priority(pacer->timer, SD_EVENT_PRIORITY_IMPORTANT);
}

void pacer_finish(struct pacer *pacer)
{
	sd_event_source_disable_unref(pacer->timer);
}

void pacer_submit(struct pacer *pacer)
{
	assert(pacer->state == PACER_IDLE);
	pacer->state = PACER_SUBMITTED;
}

void pacer_present(struct pacer *pacer, int64_t time)
{
	assert(pacer->state != PACER_IDLE);
	pacer->state = PACER_IDLE;
	pacer->last = time;
	pacer->flipped(pacer);
	if (pacer->presented)
		pacer->presented(pacer->data, time);
}

void pacer_cancel(struct pacer *pacer)
{
	pacer->state = PACER_IDLE;
	sd_event_source_set_enabled(pacer->timer, SD_EVENT_OFF);
}

static void hold_until(struct pacer *pacer, int64_t due)
{
	pacer->state = PACER_HOLDING;
	pacer->due = due;
	sd_event_source_set_time(pacer->timer, (uint64_t)((due + NS_PER_US - 1) / NS_PER_US));
	sd_event_source_set_enabled(pacer->timer, SD_EVENT_ONESHOT);
}

/*
 * A late frame waits for the next tick as it would on a monitor. Were it presented at once, slow
 * frames would follow each other with no gap, and their priority would starve the clients.
 */
void pacer_hold(struct pacer *pacer)
{
	int64_t now = monotonic_now();
	int64_t period = pacer->period;
	int64_t tick = pacer->last + ((now - pacer->last) / period + 1) * period;
	hold_until(pacer, pacer->state == PACER_HURRIED ? now : tick);
}

void pacer_hurry(struct pacer *pacer)
{
	if (pacer->state == PACER_SUBMITTED)
		pacer->state = PACER_HURRIED;
	else if (pacer->state == PACER_HOLDING)
		hold_until(pacer, MIN(pacer->due, monotonic_now()));
}
