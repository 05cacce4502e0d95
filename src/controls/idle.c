#include "controls/idle.h"

#include "base/timer.h"
#include "server/events.h"
#include "shell/shell.h"

static int64_t now(const struct idle *idle)
{
	return scene_clock_now(idle->actions->server->clock);
}

static int64_t due_after(const struct idle *idle, double ms)
{
	return ms > 0 && !idle->is_paused ? idle->last_input + llround(ms * NS_PER_MS) : NEVER;
}

static int64_t idle_due(const struct idle *idle)
{
	if (idle->is_idle)
		return NEVER;
	const struct server *server = idle->actions->server;
	const struct screen *screen = screen_next(server->screens, NULL);
	const struct stack *stack = screen_stack(screen);
	seen_for_each(i, stack)
		if (!isnan(stack->stages[i]->idle_ms))
			return due_after(idle, stack->stages[i]->idle_ms);
	const struct stage *last = shell_playlist_controls(shell_of(server->shells, screen));
	return due_after(idle,
	                 last && !isnan(last->idle_ms) ? last->idle_ms : idle->settings.idle_ms);
}

static int64_t blank_due(const struct idle *idle)
{
	return idle->is_blank ? NEVER : due_after(idle, idle->settings.blank_ms);
}

static int64_t next_due(const struct idle *idle)
{
	int64_t of_idle = idle_due(idle), of_blank = blank_due(idle);
	return MIN(of_idle, of_blank);
}

int64_t idle_time_left(const struct idle *idle)
{
	int64_t due = next_due(idle), time = now(idle);
	return due == NEVER ? NEVER : MAX(due - time, 0);
}

static void announce(struct idle *idle, enum event event)
{
	double ms = round((double)(now(idle) - idle->last_input) / NS_PER_MS);
	idle->is_idle = event == EVENT_IDLE;
	events_publish(idle->actions->server, event, json_pack("{sI}", "ms", (json_int_t)ms));
	actions_trigger(idle->actions, event_names[event], 0);
}

/* A screen that a client has switched off is left to that client. */
static void blank(struct idle *idle)
{
	idle->is_blank = true;
	shell_for_each(shell, idle->actions->server->shells) {
		if (!shell->is_off) {
			*array_push(&idle->blanked) = shell;
			shell_set_power(shell, false);
		}
	}
}

void idle_update(struct idle *idle)
{
	if (!idle->is_idle && next_due(idle) <= now(idle))
		announce(idle, EVENT_IDLE);
	if (blank_due(idle) <= now(idle))
		blank(idle);
}

bool idle_note_input(struct idle *idle)
{
	bool wakes = idle->is_idle;
	array_for_each(shell, &idle->blanked)
		shell_set_power(*shell, true);
	idle->blanked.count = 0;
	idle->is_blank = false;
	if (wakes)
		announce(idle, EVENT_WAKE);
	idle->last_input = now(idle);
	return wakes;
}

void idle_set_paused(struct idle *idle, bool paused)
{
	if (idle->is_paused == paused)
		return;
	idle->is_paused = paused;
	idle_note_input(idle);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *idle)
{
	idle_update(idle);
	return 0;
}

/* Each time before the loop sleeps, since whatever changes the stage can change the time. */
static int set_timer(sd_event_source *timer, void *data)
{
	const struct idle *idle = data;
	int64_t due = next_due(idle), epoch = idle->actions->server->clock->epoch;
	uint64_t time = due == NEVER ? UINT64_MAX : (uint64_t)(epoch + due) / NS_PER_US + 1, was;
	/* Even the same time would make sd-event sort its timers again, for every request. */
	sd_event_source_get_time(timer, &was);
	return time == was ? 0 : sd_event_source_set_time(timer, time);
}

void idle_init(struct idle *idle, struct actions *actions, const struct idle_settings *settings)
{
	*idle = (struct idle){ .actions = actions, .settings = *settings };
	idle->last_input = now(idle);
	if (actions->server->clock->manual)
		return;
	idle->timer = add_timer(actions->server->loop, handle_timer, idle);
	sd_event_source_set_enabled(idle->timer, SD_EVENT_ON);
	if (sd_event_source_set_prepare(idle->timer, set_timer) < 0)
		abort(); /* out of memory */
}

void idle_finish(struct idle *idle)
{
	sd_event_source_disable_unref(idle->timer);
	array_finish(&idle->blanked);
}
