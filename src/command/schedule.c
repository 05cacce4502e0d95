#include "command/schedule.h"

#include <math.h>
#include <string.h>

#include "command/events.h"
#include "scene/animation/cue.h"
#include "scene/core/picture_stage.h"

#define RETRY_DELAY (5 * NS_PER_SECOND) /* when no item can be shown */
#define MAX_CHANGES_IN_STEP 10000

struct layer {
	struct stage *stage; /* NULL in the bottom one, unless it is covered */
	bool has_path;
	struct slide *slide; /* of a push */
	int64_t left;        /* of its time, while it is covered */
};

struct schedule {
	struct server *server;
	struct display *display;
	struct playlist *playlist;
	size_t playing; /* the index of its item */
	struct layer layers[1 + MAX_PUSHES];
	size_t top;
	int64_t due; /* when the top layer's time is up, or NEVER */
	sd_event_source *timer;
	struct list steps; /* requests that wait for the playlist's next picture */
};

static int64_t now(const struct schedule *schedule)
{
	return scene_clock_now(schedule->server->clock);
}

static int64_t time_of(const struct slide *slide)
{
	return isnan(slide->ms) ? NEVER : llround(slide->ms * NS_PER_MS);
}

static void wake_steps(struct schedule *schedule)
{
	list_for_each_safe(struct request, request, &schedule->steps, waiter.link) {
		list_remove(&request->waiter.link);
		request->state = REQUEST_READY;
		session_wake(request->session);
	}
}

static void run_for(struct schedule *schedule, int64_t duration)
{
	const struct scene_clock *clock = schedule->server->clock;
	schedule->due = duration == NEVER ? NEVER : now(schedule) + duration;
	bool wakes = !clock->manual && duration != NEVER;
	if (wakes)
		sd_event_source_set_time(schedule->timer,
		                         (uint64_t)(clock->epoch + schedule->due) / NS_PER_US + 1);
	sd_event_source_set_enabled(schedule->timer, wakes ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
	wake_steps(schedule);
}

static void set_time_left(struct schedule *schedule, size_t index, int64_t duration)
{
	if (index == schedule->top)
		run_for(schedule, duration);
	else
		schedule->layers[index].left = duration;
}

/* Takes NULL. */
static void set_stage(struct layer *layer, struct stage *stage)
{
	object_ref((struct object *)stage);
	if (layer->stage)
		layer->stage->beneath = NULL;
	object_unref((struct object *)layer->stage);
	layer->stage = stage;
	layer->has_path = stage && stage->object.parent;
}

static void lay_out_pictures(struct schedule *schedule)
{
	for (size_t i = 0; i <= schedule->top; i++) {
		const struct layer *layer = &schedule->layers[i];
		const struct stage *over = i < schedule->top ? layer[1].stage : NULL;
		if (layer->stage)
			picture_stage_set_covered(layer->stage, over && stage_seen_beneath(over));
	}
}

/* Tells each stage what lies beneath it. One that is there twice does not lie on itself. */
static void stack_stages(struct schedule *schedule)
{
	for (size_t i = 0; schedule->top && i <= schedule->top; i++) {
		struct stage *stage = schedule->layers[i].stage;
		struct stage *beneath = i ? schedule->layers[i - 1].stage : NULL;
		if (stage && (i == 0 || stage != schedule->layers[0].stage)) {
			stage->changed |= stage->beneath != beneath;
			stage->beneath = beneath;
		}
	}
	lay_out_pictures(schedule);
}

static void remove_push(struct schedule *schedule, size_t index)
{
	struct layer *layer = &schedule->layers[index];
	set_stage(layer, NULL);
	slide_destroy(layer->slide);
	memmove(layer, layer + 1, (schedule->top - index) * sizeof(*layer));
	schedule->layers[schedule->top--] = (struct layer){ 0 };
	stack_stages(schedule);
	if (schedule->top == 0)
		set_stage(&schedule->layers[0], NULL);
}

void schedule_stop_playlist(struct schedule *schedule)
{
	playlist_destroy(schedule->playlist);
	schedule->playlist = NULL;
	set_time_left(schedule, 0, NEVER);
}

static void clear(struct schedule *schedule)
{
	while (schedule->top)
		remove_push(schedule, schedule->top);
	schedule_stop_playlist(schedule);
}

static void put_on_screen(struct schedule *schedule, struct stage *stage,
                          const struct transition_options *transition, struct screen_waiter *waiter)
{
	display_fit_stage(schedule->display, stage);
	screen_show(schedule->display->screen, stage, transition, waiter);
}

void schedule_show(struct schedule *schedule, struct stage *stage,
                   const struct transition_options *transition, struct screen_waiter *waiter)
{
	/* The transition starts from what the viewer sees, so the stack goes only afterwards. */
	put_on_screen(schedule, stage, transition, waiter);
	clear(schedule);
}

void schedule_replace_bottom(struct schedule *schedule, struct stage *stage)
{
	if (!schedule->top) {
		put_on_screen(schedule, stage, NULL, NULL);
		return;
	}
	set_stage(&schedule->layers[0], stage);
	stack_stages(schedule);
	schedule_scene_changed(schedule);
}

static void begin_item(struct schedule *schedule, const struct playlist_item *item)
{
	schedule->playing = item->index;
	run_for(schedule, time_of(item->slide));
	events_playlist_item(schedule->display, item->index, item->slide->stage,
	                     json_object_get(item->slide->json, "image"));
}

/* Leaves `due` as it is while the picture is being fetched. */
static void play_next(struct schedule *schedule)
{
	struct playlist_item item;
	struct stage *stage;
	switch (playlist_take(schedule->playlist, &item, &stage)) {
	case PLAYLIST_READY:
		put_on_screen(schedule, stage,
		              item.index == schedule->playing ? NULL : slide_transition(item.slide),
		              NULL);
		object_unref(&stage->object);
		begin_item(schedule, &item);
		break;
	case PLAYLIST_FETCHING:
		break;
	case PLAYLIST_ALL_BAD:
		run_for(schedule, RETRY_DELAY);
		break;
	case PLAYLIST_OVER:
		schedule_stop_playlist(schedule);
		events_playlist_done(schedule->display);
		break;
	}
}

static void change_if_due(struct display *display)
{
	struct schedule *schedule = display->schedule;
	if (schedule->due > now(schedule))
		return;
	scene_clock_catch_up(schedule->server->clock);
	if (schedule->top)
		schedule_pop(schedule, NULL);
	else
		play_next(schedule);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *display)
{
	change_if_due(display);
	return 0;
}

void schedule_play(struct schedule *schedule, struct playlist *playlist, struct stage *stage,
                   struct request *request)
{
	struct playlist_item first = playlist->items.items[0];
	schedule_show(schedule, stage, slide_transition(first.slide), NULL);
	schedule->playlist = playlist;
	playlist_start(playlist, request, change_if_due);
	begin_item(schedule, &first);
}

bool schedule_extend_push(struct schedule *schedule, const struct slide *slide)
{
	for (size_t i = 1; i <= schedule->top; i++) {
		if (slide_is_same(slide, schedule->layers[i].slide)) {
			set_time_left(schedule, i, time_of(slide));
			return true;
		}
	}
	return false;
}

size_t schedule_push_count(const struct schedule *schedule)
{
	return schedule->top;
}

void schedule_push(struct schedule *schedule, struct slide *slide, struct stage *stage)
{
	struct layer *covered = &schedule->layers[schedule->top];
	if (schedule->top++ == 0)
		set_stage(covered, screen_stage(schedule->display->screen));
	covered->left = schedule->due == NEVER ? NEVER : MAX(schedule->due - now(schedule), 0);
	covered[1].slide = slide;
	set_stage(&covered[1], stage);
	stack_stages(schedule);
	put_on_screen(schedule, stage, slide_transition(slide), NULL);
	run_for(schedule, time_of(slide));
}

void schedule_pop(struct schedule *schedule, const struct transition_options *transition)
{
	const struct layer *layer = &schedule->layers[schedule->top], *below = layer - 1;
	transition = transition ? transition : slide_transition(layer->slide);
	struct transition_options options =
		transition ? *transition : (struct transition_options){ 0 };
	/* Drawn anew after this, a see-through stage would have nothing beneath it. */
	options.live &= !stage_seen_beneath(layer->stage);
	screen_return_to(schedule->display->screen, below->stage,
	                 transition && below->stage ? &options : NULL);
	remove_push(schedule, schedule->top);
	run_for(schedule, below->left);
}

bool schedule_has_stage(const struct schedule *schedule, const struct stage *stage)
{
	for (size_t i = 0; i < schedule->top; i++)
		if (schedule->layers[i].stage == stage)
			return true;
	return screen_stage(schedule->display->screen) == stage;
}

static void fit_stages(struct schedule *schedule)
{
	struct display *display = schedule->display;
	for (size_t i = 0; i < schedule->top; i++)
		if (schedule->layers[i].stage)
			display_fit_stage(display, schedule->layers[i].stage);
	if (screen_stage(display->screen))
		display_fit_stage(display, screen_stage(display->screen));
}

static void follow_pushes(struct schedule *schedule)
{
	for (size_t i = 0; schedule->top && i <= schedule->top; i++) {
		struct layer *layer = &schedule->layers[i];
		if (!layer->has_path || layer->stage->object.parent)
			continue;
		struct stage *stage = (struct stage *)scene_find(schedule->server->scene,
		                                                 layer->stage->object.name, NULL);
		if (stage || i == 0)
			set_stage(layer, stage);
		else if (i == schedule->top)
			schedule_pop(schedule, NULL);
		else
			remove_push(schedule, i--);
		stack_stages(schedule);
	}
	lay_out_pictures(schedule);
	/* The screen does this for the top one. */
	for (size_t i = 0; i < schedule->top; i++)
		if (schedule->layers[i].stage && cues_play_new(schedule->layers[i].stage))
			scene_clock_reschedule(schedule->server->clock);
}

void schedule_scene_changed(struct schedule *schedule)
{
	struct screen *screen = schedule->display->screen;
	follow_pushes(schedule);
	/*
	 * The first call may bring another stage, and the second draws it if its size has changed.
	 */
	screen_scene_changed(screen, schedule->server->scene);
	fit_stages(schedule);
	screen_scene_changed(screen, schedule->server->scene);
}

int64_t schedule_next_change(const struct schedule *schedule)
{
	return schedule->due;
}

bool schedule_check_step(const struct schedule *schedule, struct request *request)
{
	const struct playlist *playlist = schedule->playlist;
	if (schedule->server->clock->manual && playlist && playlist->loops &&
	    (double)request->step_left / NS_PER_MS > MAX_CHANGES_IN_STEP * playlist_pace(playlist))
		return error_set(
			&request->error,
			"one step may pass at most %d items of a playlist; take shorter ones",
			MAX_CHANGES_IN_STEP);
	return true;
}

bool schedule_change_in_step(struct schedule *schedule, struct request *request)
{
	bool had_push = schedule->top;
	change_if_due(schedule->display);
	if (had_push || schedule->due > now(schedule))
		return true;
	request->state = REQUEST_WAITING;
	list_append(&schedule->steps, &request->waiter.link);
	return false;
}

struct schedule *schedule_create(struct display *display, struct error *error)
{
	struct schedule *schedule = xcalloc(1, sizeof(*schedule));
	schedule->server = display->server;
	schedule->display = display;
	schedule->due = NEVER;
	list_init(&schedule->steps);
	int result = sd_event_add_time(display->server->loop, &schedule->timer, CLOCK_MONOTONIC,
	                               UINT64_MAX, 1, handle_timer, display);
	if (result >= 0)
		return schedule;
	error_format(error, "cannot make the playlist's timer: %s", strerror(-result));
	free(schedule);
	return NULL;
}

void schedule_destroy(struct schedule *schedule)
{
	if (!schedule)
		return;
	clear(schedule);
	sd_event_source_disable_unref(schedule->timer);
	free(schedule);
}
