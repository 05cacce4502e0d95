#include "frame/screen.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "frame/director.h"
#include "scene/cue.h"

#define RETRY_DELAY (NS_PER_SECOND / 4)

enum repaint_state {
	REPAINT_IDLE,
	REPAINT_SCHEDULED, /* the timer will start a frame */
	REPAINT_FLIPPING,  /* the output will report one */
};

/* A transition that has ended, to be announced with the frame that shows its end. */
struct ending {
	uint64_t frame;
	char stage[MAX_NAME_LENGTH + 1]; /* empty if it has no path */
};

struct screen {
	struct painter painter;
	struct director director;
	struct screen_listener listener;
	bool stage_has_path;

	enum repaint_state state;
	sd_event_source *timer;
	bool failing, is_lent, is_off;
	uint64_t frames, dropped;
	int64_t presented_at;
	bool follows_on; /* the frame in flight was wanted straight after the one before */

	bool change_is_unseen; /* no frame has been started since the last `show` or `transition` */

	struct scene_clock *clock;
	struct clock_watcher watcher;

	struct list frame_waiters, stage_waiters;
	ARRAY(struct ending) endings;
};

static int64_t predict_presentation(const struct screen *screen)
{
	int64_t period = screen->painter.output->period;
	int64_t waited = MAX(monotonic_now() - screen->presented_at, 0);
	return screen->presented_at + (waited / period + 1) * period - screen->clock->epoch;
}

static uint64_t next_frame_to_start(const struct screen *screen)
{
	return screen->frames + (screen->state == REPAINT_FLIPPING ? 2 : 1);
}

static void start_timer(struct screen *screen, int64_t delay)
{
	screen->state = REPAINT_SCHEDULED;
	sd_event_source_set_time_relative(screen->timer, (uint64_t)(delay / NS_PER_US));
	sd_event_source_set_enabled(screen->timer, SD_EVENT_ONESHOT);
}

static void schedule_if_needed(struct screen *screen)
{
	bool moving = !screen->clock->manual && director_is_moving(&screen->director);
	if (screen->state == REPAINT_IDLE && (moving || director_needs_frame(&screen->director)))
		start_timer(screen, 0);
}

/* On the manual clock a client that waits need not wait for the refresh too. */
static void hurry_if_awaited(struct screen *screen)
{
	if (screen->clock->manual && screen->state == REPAINT_FLIPPING &&
	    !list_is_empty(&screen->frame_waiters))
		output_hurry(screen->painter.output);
}

static void wait_for_frame(struct screen *screen, struct screen_waiter *waiter, uint64_t frame)
{
	waiter->frame = frame;
	list_remove(&waiter->link);
	list_append(&screen->frame_waiters, &waiter->link);
	schedule_if_needed(screen);
	hurry_if_awaited(screen);
}

static void advance(struct screen *screen, int64_t time)
{
	struct director *director = &screen->director;
	if (director_advance(director, time)) {
		struct ending *ending = array_push(&screen->endings);
		ending->frame = next_frame_to_start(screen);
		snprintf(ending->stage, sizeof(ending->stage), "%s",
		         screen->stage_has_path ? director->stage->object.name : "");
		scene_clock_reschedule(screen->clock);
	}
	for (struct stage *stage = director_drawn_stage(director); stage;
	     stage = stage_seen_beneath(stage))
		scene_clock_advance_stage(screen->clock, stage, time);
}

static struct stage *drawn_stage(struct clock_watcher *watcher)
{
	return director_drawn_stage(&CONTAINER_OF(watcher, struct screen, watcher)->director);
}

static void clock_stepped(struct clock_watcher *watcher)
{
	struct screen *screen = CONTAINER_OF(watcher, struct screen, watcher);
	advance(screen, scene_clock_now(screen->clock));
	screen->director.dirty = true;
}

static void stages_caught_up(struct clock_watcher *watcher)
{
	schedule_if_needed(CONTAINER_OF(watcher, struct screen, watcher));
}

static int start_frame(sd_event_source *timer, uint64_t now, void *data)
{
	struct screen *screen = data;
	assert(screen->state == REPAINT_SCHEDULED);
	if (!screen->clock->manual) {
		int64_t time = predict_presentation(screen);
		/* However late it comes, a transition's first frame is the old picture. */
		if (screen->change_is_unseen)
			director_restart_time(&screen->director, time);
		advance(screen, time);
	}
	screen->change_is_unseen = false;
	if (screen->painter.overlay)
		overlay_count_frame(screen->painter.overlay, monotonic_now());

	struct error error;
	if (!director_paint(&screen->director, &error) ||
	    !output_commit(screen->painter.output, &error)) {
		if (!screen->failing)
			log_error("%s; trying again", error.message);
		screen->failing = true;
		start_timer(screen, RETRY_DELAY);
		return 0;
	}
	screen->failing = false;
	screen->state = REPAINT_FLIPPING;
	if (director_shows_whole_stage(&screen->director))
		list_for_each_safe(struct screen_waiter, waiter, &screen->stage_waiters, link)
			wait_for_frame(screen, waiter, screen->frames + 1);
	hurry_if_awaited(screen);
	return 0;
}

/* One at a time, since a waiter's `done` may add and remove others. */
static bool wake_one(struct list *waiters, uint64_t up_to_frame, bool overtaken)
{
	list_for_each(struct screen_waiter, waiter, waiters, link) {
		if (waiter->frame <= up_to_frame) {
			list_remove(&waiter->link);
			waiter->done(waiter, overtaken);
			return true;
		}
	}
	return false;
}

static void announce_frame(struct screen *screen)
{
	const struct screen_listener *listener = &screen->listener;
	if (!listener->data)
		return;
	int64_t time = screen->clock->manual ? screen->clock->manual_time
	                                     : screen->presented_at - screen->clock->epoch;
	listener->frame(listener->data, screen->frames, time);

	size_t kept = 0;
	array_for_each(ending, &screen->endings) {
		if (ending->frame <= screen->frames)
			listener->transition_done(listener->data,
			                          *ending->stage ? ending->stage : NULL);
		else
			screen->endings.items[kept++] = *ending;
	}
	screen->endings.count = kept;
}

static void frame_presented(void *data, int64_t time)
{
	struct screen *screen = data;
	assert(screen->state == REPAINT_FLIPPING);
	int64_t period = screen->painter.output->period;
	int64_t refreshes = (time - screen->presented_at + period / 2) / period;
	if (screen->follows_on && refreshes > 1)
		screen->dropped += (uint64_t)refreshes - 1;
	screen->presented_at = time;
	screen->frames++;
	screen->state = REPAINT_IDLE;

	/* Only drawing finds out what is in view, and so when it next changes. */
	for (struct stage *stage = screen->director.stage; stage; stage = stage_seen_beneath(stage))
		if (stage->next_step)
			scene_clock_reschedule(screen->clock);
	schedule_if_needed(screen);
	screen->follows_on = !screen->clock->manual && screen->state == REPAINT_SCHEDULED;
	announce_frame(screen);
	while (wake_one(&screen->frame_waiters, screen->frames, false))
		continue;
}

struct screen_group {
	sd_event *loop;
};

struct screen_group *screen_group_create(sd_event *loop)
{
	struct screen_group *group = xcalloc(1, sizeof(*group));
	group->loop = loop;
	return group;
}

void screen_group_destroy(struct screen_group *group)
{
	free(group);
}

void screen_group_reserve(struct screen_group *group, const char *output)
{
}

const char *screen_state_name(enum screen_state state)
{
	static const char *const names[] = { "on", "off", "lent", "waiting", "busy", "failing" };
	return names[state];
}

void screen_release(struct screen *screen)
{
	screen->is_lent = true;
}

void screen_acquire(struct screen *screen)
{
	screen->is_lent = false;
}

bool screen_shares_card(const struct screen *screen, const struct screen *other)
{
	return strcmp(screen->painter.output->name, "headless") != 0 &&
	       strcmp(other->painter.output->name, "headless") != 0;
}

void screen_set_power(struct screen *screen, bool on)
{
	screen->is_off = !on;
}

bool screen_is_healthy(const struct screen *screen)
{
	return !screen->failing;
}

struct screen *screen_create(struct screen_group *group, struct scene_clock *clock,
                             const struct screen_settings *settings, struct error *error)
{
	sd_event *loop = group->loop;
	struct screen *screen = xcalloc(1, sizeof(*screen));
	screen->clock = clock;
	screen->watcher.drawn_stage = drawn_stage;
	screen->watcher.stepped = clock_stepped;
	screen->watcher.caught_up = stages_caught_up;
	list_append(&clock->watchers, &screen->watcher.link);
	screen->presented_at = monotonic_now();
	list_init(&screen->frame_waiters);
	list_init(&screen->stage_waiters);

	int result =
		sd_event_add_time(loop, &screen->timer, CLOCK_MONOTONIC, 0, 1, start_frame, screen);
	if (result < 0)
		error_format(error, "cannot make the frame timer: %s", strerror(-result));
	if (result < 0 || !painter_init(&screen->painter, loop, settings, error)) {
		screen_destroy(screen);
		return NULL;
	}
	sd_event_source_set_priority(screen->timer, SD_EVENT_PRIORITY_IMPORTANT);
	array_reserve(&screen->endings, 1);
	screen->state = REPAINT_SCHEDULED;
	screen->painter.output->presented = frame_presented;
	screen->painter.output->data = screen;
	director_init(&screen->director, &screen->painter);
	return screen;
}

void screen_destroy(struct screen *screen)
{
	if (!screen)
		return;
	list_remove(&screen->watcher.link);
	director_finish(&screen->director);
	painter_finish(&screen->painter);
	sd_event_source_disable_unref(screen->timer);
	array_finish(&screen->endings);
	free(screen);
}

void screen_set_listener(struct screen *screen, const struct screen_listener *listener)
{
	screen->listener = *listener;
}

struct box screen_area(const struct screen *screen)
{
	return painter_area(&screen->painter);
}

struct affine screen_placement(const struct screen *screen)
{
	return painter_placement(&screen->painter, screen_stage(screen));
}

struct screen_stats screen_stats(const struct screen *screen)
{
	const struct painter *painter = &screen->painter;
	struct render_stats counts = renderer_stats(painter->renderer);
	return (struct screen_stats){
		.frames = screen->frames,
		.dropped = screen->dropped,
		.texture_bytes = renderer_texture_bytes(painter->renderer),
		.draw_calls = counts.draw_calls,
		.target_switches = counts.target_switches,
		.vertices = counts.vertices,
		.drawn = painter->list.drawn,
		.culled = painter->list.culled,
		.renderer = renderer_name(painter->renderer),
		.output = painter->output->name,
		.state = screen->is_lent  ? SCREEN_LENT
		         : screen->is_off ? SCREEN_OFF
		                          : SCREEN_ON,
		.width = painter->output->width,
		.height = painter->output->height,
		.refresh = (double)NS_PER_SECOND / (double)painter->output->period,
		.format = painter->format,
		.scanout_format = painter->output->format,
	};
}

void screen_set_overlay(struct screen *screen, bool on)
{
	if (on == screen_has_overlay(screen))
		return;
	output_make_current(screen->painter.output);
	overlay_destroy(screen->painter.overlay);
	screen->painter.overlay = on ? overlay_create() : NULL;
	screen->director.dirty = true;
	schedule_if_needed(screen);
}

bool screen_has_overlay(const struct screen *screen)
{
	return screen->painter.overlay;
}

static void begin_change(struct screen *screen, const struct transition_options *transition)
{
	screen->change_is_unseen = true;
	director_restart_time(&screen->director, scene_clock_now(screen->clock));
	if (transition && transition->ms == 0)
		advance(screen, scene_clock_now(screen->clock));
	scene_clock_reschedule(screen->clock);
	schedule_if_needed(screen);
	while (wake_one(&screen->stage_waiters, UINT64_MAX, true))
		continue;
}

struct stage *screen_stage(const struct screen *screen)
{
	return screen->director.stage;
}

void screen_return_to(struct screen *screen, struct stage *stage,
                      const struct transition_options *transition)
{
	director_show(&screen->director, stage, transition);
	screen->stage_has_path = stage && stage->object.parent;
	begin_change(screen, transition);
}

void screen_show(struct screen *screen, struct stage *stage,
                 const struct transition_options *transition, struct screen_waiter *waiter)
{
	if (stage->has_cues) {
		scene_clock_advance_stage(screen->clock, stage, scene_clock_now(screen->clock));
		cues_replay(stage);
	}
	screen_return_to(screen, stage, transition);
	if (waiter)
		list_append(&screen->stage_waiters, &waiter->link);
}

void screen_start_transition(struct screen *screen, const struct transition_options *transition,
                             enum scanstage_direction direction)
{
	director_start_half(&screen->director, transition, direction);
	begin_change(screen, transition);
}

void screen_scene_changed(struct screen *screen, const struct scene *scene)
{
	struct stage *stage = screen->director.stage;
	if (screen->stage_has_path && !stage->object.parent) {
		stage = (struct stage *)scene_find(scene, stage->object.name, NULL);
		screen->stage_has_path = stage;
		director_set_stage(&screen->director, stage);
	}
	if (stage && cues_play_new(stage))
		scene_clock_reschedule(screen->clock);
	schedule_if_needed(screen);
}

bool screen_prepare_shader(struct screen *screen, struct shader *shader,
                           struct shader_report *report, struct error *error)
{
	output_make_current(screen->painter.output);
	return renderer_prepare_shader(screen->painter.renderer, shader, report, error);
}

bool screen_wait_for_changes(struct screen *screen, struct screen_waiter *waiter)
{
	if (screen->state == REPAINT_IDLE || screen->failing)
		return false;
	wait_for_frame(screen, waiter,
	               director_needs_frame(&screen->director) ? next_frame_to_start(screen)
	                                                       : screen->frames + 1);
	return true;
}

bool screen_read(struct screen *screen, struct scanstage_buffer *picture, struct error *error)
{
	return painter_read(&screen->painter, picture, error);
}
