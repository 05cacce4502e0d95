#ifndef BASE_TIMER_H
#define BASE_TIMER_H

#include <stdlib.h>
#include <systemd/sd-event.h>

#include "base/clock.h"

/* It is not due until it is given a time. Like xcalloc, this aborts when memory runs out. */
static inline sd_event_source *add_timer(sd_event *loop, sd_event_time_handler_t handler,
                                         void *data)
{
	sd_event_source *timer;
	if (sd_event_add_time(loop, &timer, CLOCK_MONOTONIC, UINT64_MAX, 1, handler, data) < 0)
		abort();
	return timer;
}

/* A relative time would count from before the drawing, however long that took. */
static inline void start_timer(sd_event_source *timer, int64_t delay)
{
	sd_event_source_set_time(timer,
	                         delay ? (uint64_t)((monotonic_now() + delay) / NS_PER_US) : 0);
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

#endif
