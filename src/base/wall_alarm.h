#ifndef BASE_WALL_ALARM_H
#define BASE_WALL_ALARM_H

#include <stdbool.h>
#include <stdint.h>
#include <systemd/sd-event.h>

/* Rings at a time of day, and whenever the system's clock is set, which sd-event's timers miss. */
struct wall_alarm {
	/* Asked each time before the loop sleeps: seconds since 1970, or INT64_MAX for never. */
	int64_t (*due)(struct wall_alarm *alarm);
	void (*ring)(struct wall_alarm *alarm, bool clock_was_set);

	sd_event_source *source;
	int64_t set_for;
	bool clock_was_set;
};

/* Once it has `due` and `ring`. */
void wall_alarm_start(struct wall_alarm *alarm, sd_event *loop);
void wall_alarm_finish(struct wall_alarm *alarm);

#endif
