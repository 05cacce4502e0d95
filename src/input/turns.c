#include "input/turns.h"

#include "base/loop.h"

static int hand_off(const struct turns *turns)
{
	loop_hand_off(turns->take, turns->data);
	return 0;
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *turns)
{
	return hand_off(turns);
}

static int on_next(sd_event_source *source, uint64_t now, void *turns)
{
	return hand_off(turns);
}

int turns_init(struct turns *turns, sd_event *loop, int fd, void (*take)(void *data), void *data)
{
	*turns = (struct turns){ .take = take, .data = data };
	int result = sd_event_add_io(loop, &turns->readable, fd, EPOLLIN, on_readable, turns);
	if (result < 0)
		return result;
	/* A timer that is always due queues behind other sources, unlike a deferred call. */
	return sd_event_add_time(loop, &turns->next, CLOCK_MONOTONIC, 0, 1, on_next, turns);
}

void turns_finish(struct turns *turns)
{
	sd_event_source_disable_unref(turns->next);
	sd_event_source_disable_unref(turns->readable);
}

void turns_ask(struct turns *turns)
{
	sd_event_source_set_enabled(turns->next, SD_EVENT_ONESHOT);
}

void turns_stop(struct turns *turns)
{
	sd_event_source_set_enabled(turns->readable, SD_EVENT_OFF);
}
