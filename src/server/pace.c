#include "server/pace.h"

#include "base/timer.h"

static void frame_shown(struct screen_waiter *waiter, bool overtaken)
{
	transactions_wake_before_frames(&CONTAINER_OF(waiter, struct pace, waiter)->held);
}

static int refresh_passed(sd_event_source *timer, uint64_t now, void *data)
{
	struct pace *pace = data;
	pace->timer = sd_event_source_disable_unref(pace->timer);
	transactions_wake(&pace->held);
	return 0;
}

void pace_init(struct pace *pace)
{
	*pace = (struct pace){ .waiter.done = frame_shown };
	list_init(&pace->waiter.link);
	list_init(&pace->held);
}

void pace_finish(struct pace *pace)
{
	list_remove(&pace->waiter.link);
	sd_event_source_disable_unref(pace->timer);
}

bool pace_admits(struct pace *pace, struct transaction *transaction)
{
	if (!pace->timer && list_is_empty(&pace->waiter.link))
		return true;
	transaction_block(transaction, &pace->held);
	return false;
}

void pace_note_frame(struct pace *pace, struct server *server, const struct stage *stage)
{
	screen_for_each(screen, server->screens)
		if (stack_has(screen_stack(screen), stage) &&
		    screen_stats(screen).state == SCREEN_ON &&
		    screen_wait_for_changes(screen, &pace->waiter))
			return;
	if (server->clock->manual)
		return;
	double refresh = screen_stats(screen_next(server->screens, NULL)).refresh;
	pace->timer = add_timer(server->loop, refresh_passed, pace);
	start_timer(pace->timer, (int64_t)(NS_PER_SECOND / refresh));
}
