#include "base/wall_alarm.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/log.h"

#define UNSET (-1)

static int handle_timer(sd_event_source *source, int descriptor, uint32_t events, void *data)
{
	struct wall_alarm *alarm = data;
	uint64_t count;
	alarm->clock_was_set |= read(descriptor, &count, sizeof(count)) < 0 && errno == ECANCELED;
	alarm->ring(alarm, alarm->clock_was_set);
	alarm->clock_was_set = false;
	alarm->set_for = UNSET;
	return 0;
}

static int set_timer(sd_event_source *source, void *data)
{
	struct wall_alarm *alarm = data;
	int64_t due = alarm->due(alarm);
	if (due == alarm->set_for)
		return 0;
	alarm->set_for = due;
	int descriptor = sd_event_source_get_io_fd(source);
	int flags = TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET;
	struct itimerspec time = { .it_value.tv_sec = due == INT64_MAX ? 0 : (time_t)due };
	/* This takes the news that the clock was set, if that is unread. So ring at once. */
	alarm->clock_was_set |=
		timerfd_settime(descriptor, flags, &time, NULL) < 0 && errno == ECANCELED;
	if (alarm->clock_was_set)
		timerfd_settime(descriptor, flags, &(struct itimerspec){ .it_value.tv_nsec = 1 },
		                NULL);
	return 0;
}

void wall_alarm_start(struct wall_alarm *alarm, sd_event *loop)
{
	alarm->set_for = UNSET;
	int descriptor = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (descriptor < 0) {
		log_error("cannot follow the time of day: %s", strerror(errno));
		return;
	}
	if (sd_event_add_io(loop, &alarm->source, descriptor, EPOLLIN, handle_timer, alarm) < 0 ||
	    sd_event_source_set_io_fd_own(alarm->source, true) < 0 ||
	    sd_event_source_set_prepare(alarm->source, set_timer) < 0)
		abort(); /* out of memory */
}

void wall_alarm_finish(struct wall_alarm *alarm)
{
	sd_event_source_disable_unref(alarm->source);
}
