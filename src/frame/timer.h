#ifndef FRAME_TIMER_H
#define FRAME_TIMER_H

#include <systemd/sd-event.h>

#include "base/clock.h"

/* A relative time would count from before the drawing, however long that took. */
static inline void start_timer(sd_event_source *timer, int64_t delay)
{
	sd_event_source_set_time(timer,
	                         delay ? (uint64_t)((monotonic_now() + delay) / NS_PER_US) : 0);
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

#endif
