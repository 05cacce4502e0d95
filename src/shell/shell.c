#include "shell/shell.h"

#include <string.h>

#include "base/timer.h"
#include "scene/animation/autoplay.h"
#include "server/events.h"
#include "shell/builtin_stage.h"

#define MAX_STANDING_BY 8

static struct scene_clock *clock_of(const struct shell *shell)
{
	return shell->group->server->clock;
}

static int64_t now(const struct shell *shell)
{
	return scene_clock_now(clock_of(shell));
}

static int64_t time_of(const struct slide *slide)
{
	return isnan(slide->ms) ? NEVER : llround(slide->ms * NS_PER_MS);
}

/* Stops or starts the layer's time. */
static void cover(const struct shell *shell, struct layer *layer, bool is_covered)
{
	if (is_covered != layer->is_covered) {
		layer->is_covered = is_covered;
		layer->is_late = false;
		if (layer->due != NEVER)
			layer->due = is_covered ? MAX(layer->due - now(shell), 0)
			                        : layer->due + now(shell);
	}
	if (layer->video && !is_covered)
		layer->due = video_due(layer->video);
}

void shell_update_due(struct shell *shell)
{
	int64_t wake = shell->queue.due;
	int64_t due = shell->queue.waiting.count && !shell->stack.top ? 0 : wake;
	due = MIN(due, screen_video_switch(shell->screen));
	bool is_covered = false;
	for (size_t i = shell->stack.top + 1; i-- > 0;) {
		struct layer *layer = &shell->layers[i];
		cover(shell, layer, is_covered);
		if (!is_covered) {
			bool awaits_end = layer->video && !layer->is_late;
			due = MIN(due, awaits_end ? video_end(layer->video) : layer->due);
			wake = layer->is_late ? wake : MIN(wake, layer->due);
		}
		is_covered |= i > 0 && shell->stack.stages[i]->background.a == 255;
	}
	bool wakes = !clock_of(shell)->manual && wake != NEVER;
	if (wakes)
		sd_event_source_set_time(shell->timer,
		                         (uint64_t)(clock_of(shell)->epoch + wake) / NS_PER_US + 1);
	sd_event_source_set_enabled(shell->timer, wakes ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
	if (due != shell->due)
		transactions_wake(&shell->group->players.steps);
	shell->due = due;
}

static void set_time_left(struct shell *shell, size_t index, int64_t duration)
{
	struct layer *layer = &shell->layers[index];
	layer->due = duration == NEVER || layer->is_covered ? duration : now(shell) + duration;
	layer->is_late = false;
	layer->video = NULL;
	shell_update_due(shell);
	transactions_wake(&shell->group->players.steps);
}

static void start_time(struct shell *shell, size_t index, const struct slide *slide)
{
	set_time_left(shell, index, time_of(slide));
	if (slide->lasts_its_video)
		shell->layers[index].video = picture_stage_video(shell->stack.stages[index]);
	shell_update_due(shell);
}

/* Takes NULL. */
static void set_stage(struct shell *shell, size_t index, struct stage *stage)
{
	object_ref((struct object *)stage);
	object_unref((struct object *)shell->stack.stages[index]);
	shell->stack.stages[index] = stage;
	shell->layers[index].has_path = stage && stage->object.parent;
	shell->layers[index].video = NULL;
}

static void announce(const struct shell *shell, const struct slide *slide, enum event event)
{
	if (slide->ticket)
		events_publish_from(shell->group->server, shell->screen, event,
		                    json_incref(slide->ticket));
}

/* Takes a push or an overlay out of the stack, and returns its slide. */
static struct slide *remove_layer(struct shell *shell, size_t index)
{
	struct stack *stack = &shell->stack;
	struct slide *slide = shell->layers[index].slide;
	size_t last = place_is_overlay(index) ? STACK_PLACES - 1 : stack->top--;
	set_stage(shell, index, NULL);
	for (; index < last; index++) {
		stack->stages[index] = stack->stages[index + 1];
		shell->layers[index] = shell->layers[index + 1];
	}
	stack->stages[last] = NULL;
	shell->layers[last] = (struct layer){ 0 };
	announce(shell, slide, EVENT_PUSH_DONE);
	return slide;
}

/* A stage with no size of its own takes that of the first screen that has it. */
static bool is_first_with(const struct shell *shell, const struct stage *stage)
{
	shell_for_each(other, shell->group)
		if (stack_has(&other->stack, stage))
			return other == shell;
	return false;
}

static void lay_out(struct shell *shell)
{
	const struct stack *stack = &shell->stack;
	struct box area = screen_area(shell->screen);
	for (size_t i = 0; i < STACK_PLACES; i++) {
		struct stage *stage = stack->stages[i];
		if (!stage || !is_first_with(shell, stage))
			continue;
		stage_follow_output(stage, area.width, area.height);
		builtin_stage_lay_out(stage, area);
		picture_stage_lay_out(stage, area,
		                      i < stack->top && stack_is_see_through(stack, i + 1));
	}
}

/* A stage that has come to one screen or left it may have another size on the others. */
static void lay_out_all(struct shell_group *group)
{
	shell_for_each(shell, group) {
		lay_out(shell);
		screen_update(shell->screen, &shell->stack);
	}
	players_update(&group->players);
}

static void restart(struct shell *shell, struct stage *stage)
{
	lay_out(shell);
	if (stage->has_autoplay) {
		scene_clock_advance_stage(clock_of(shell), stage, now(shell));
		autoplay_restart(stage);
	}
	stage_rewind_videos(stage);
}

/* For a bottom stage that starts from its beginning. */
static void present(struct shell *shell, const struct transition_options *transition,
                    struct screen_waiter *waiter)
{
	restart(shell, shell->stack.stages[0]);
	screen_show(shell->screen, &shell->stack, transition, waiter);
	lay_out_all(shell->group);
}

bool shell_is_superseded(struct call *call)
{
	struct transaction *transaction = call->transaction;
	struct shell *shell = shell_for(transaction);
	transaction_join(transaction, &shell->rivals);
	if (transaction->serial >= shell->claim &&
	    transaction_count_leaders(transaction) <= MAX_STANDING_BY)
		return false;
	transaction_forget(transaction);
	call->result = superseded_result();
	return true;
}

bool shell_stands_by(struct shell *shell, struct transaction *transaction)
{
	if (transaction_count_leaders(transaction) == 0)
		return false;
	transaction_forget(transaction);
	transaction_block(transaction, &shell->rivals);
	transaction_lead(transaction);
	return true;
}

void shell_claim(struct shell *shell, struct transaction *transaction)
{
	shell->claim = transaction->serial;
	transaction_lead(transaction);
}

void shell_stop_playlist(struct shell *shell)
{
	if (shell->playlist) {
		json_decref(shell->last_place);
		shell->last_place =
			shell->playlist->blank_shows ? NULL : playlist_place(shell->playlist);
	}
	playlist_destroy(shell->playlist);
	shell->playlist = NULL;
	set_time_left(shell, 0, NEVER);
}

static void clear(struct shell *shell)
{
	while (shell->stack.top)
		slide_destroy(remove_layer(shell, shell->stack.top));
	push_queue_clear(&shell->queue);
	shell_stop_playlist(shell);
}

void shell_show(struct shell *shell, struct stage *stage,
                const struct transition_options *transition, struct screen_waiter *waiter)
{
	clear(shell);
	set_stage(shell, 0, stage);
	present(shell, transition, waiter);
}

void shell_replace(struct shell *shell, const struct stage *old, struct stage *stage)
{
	if (shell->stack.stages[0] != old)
		return;
	set_stage(shell, 0, stage);
	if (shell->stack.top)
		shell_update(shell);
	else
		present(shell, NULL, NULL);
}

static void begin_item(struct shell *shell, const struct playlist_item *item)
{
	start_time(shell, 0, item->slide);
	json_t *params = playlist_describe(shell->playlist);
	if (params)
		events_publish_from(shell->group->server, shell->screen, EVENT_PLAYLIST_ITEM,
		                    params);
}

/* Leaves `due` as it is while the picture is being fetched. */
static void play_next(struct shell *shell)
{
	struct playlist *playlist = shell->playlist;
	bool has_failed = video_has_failed(shell->layers[0].video);
	/* Videos that all open and then fail would follow one another with no rest. */
	if (has_failed && playlist->loops && playlist->failed_videos >= playlist->items.count) {
		set_time_left(shell, 0, PLAYLIST_RETRY_DELAY);
		return;
	}
	struct playlist_item item;
	struct stage *stage;
	switch (playlist_take(playlist, &item, &stage)) {
	case PLAYLIST_READY:
		playlist->failed_videos = has_failed ? playlist->failed_videos + 1 : 0;
		picture_stage_go_on(stage, shell->stack.stages[0]);
		set_stage(shell, 0, stage);
		object_unref(&stage->object);
		present(shell, item.repeats ? NULL : slide_transition(item.slide), NULL);
		begin_item(shell, &item);
		break;
	case PLAYLIST_FETCHING:
		break;
	case PLAYLIST_ALL_BAD:
		set_time_left(shell, 0, playlist_rest(playlist));
		break;
	case PLAYLIST_OVER:
		shell_stop_playlist(shell);
		events_publish_from(shell->group->server, shell->screen, EVENT_PLAYLIST_DONE,
		                    json_object());
		break;
	}
}

/* It goes by `transition`, or with NULL as it came. */
static void end_push(struct shell *shell, size_t index, const struct transition_options *transition)
{
	struct stack *stack = &shell->stack;
	struct slide *slide = remove_layer(shell, index);
	transition = transition ? transition : slide_transition(slide);
	screen_show(shell->screen, stack, stack_top(stack) ? transition : NULL, NULL);
	slide_destroy(slide);
	/* Only now, since the transition starts from a picture as it was under the push. */
	lay_out_all(shell->group);
	shell_update_due(shell);
}

static void begin_push(struct shell *shell, struct slide *slide, struct stage *stage,
                       const struct transition_options *transition)
{
	size_t top = ++shell->stack.top;
	shell->layers[top] = (struct layer){ .slide = slide, .due = NEVER };
	set_stage(shell, top, stage);
	shell_update_due(shell);
	restart(shell, stage);
	screen_show(shell->screen, &shell->stack, transition, NULL);
	lay_out_all(shell->group);
	start_time(shell, top, slide);
	announce(shell, slide, EVENT_PUSH_STARTED);
}

/* Of the change from one push straight to another. `wanted` may be NULL. */
static const struct transition_options *transition_between(const struct slide *old,
                                                           const struct slide *next,
                                                           const struct transition_options *wanted)
{
	wanted = wanted ? wanted : slide_transition(next);
	return wanted || !old ? wanted : slide_transition(old);
}

/*
 * The next push may restart the stage that is leaving, or change its texts. A fade that has only
 * just begun keeps the picture as it is now, for the real transition to take over from.
 */
static void freeze_for(struct shell *shell, const struct slide *old, const struct slide *next)
{
	if (!json_object_get(next->json, "vars") && !slide_is_same(old, next))
		return;
	struct transition_options fade;
	properties_init(transition_properties, &fade);
	fade.type = SCANSTAGE_TRANSITION_FADE;
	screen_start_transition(shell->screen, &fade, SCANSTAGE_OUT);
	properties_finish(transition_properties, &fade);
}

/* Puts on the first of the queue, in place of the only push if there is one. */
static enum queue_answer take_turn(struct shell *shell, const struct transition_options *wanted)
{
	struct push_queue *queue = &shell->queue;
	enum queue_answer answer = push_queue_prepare(queue);
	if (answer != QUEUE_READY)
		return answer;
	struct slide *old = shell->layers[1].slide, *slide;
	const struct transition_options *transition = transition_between(old, queue->slide, wanted);
	if (old && transition && !transition->live)
		freeze_for(shell, old, queue->slide);
	struct stage *stage;
	if (!push_queue_take(queue, &slide, &stage)) {
		push_queue_remind(queue);
		return QUEUE_EMPTY;
	}
	if (old)
		remove_layer(shell, 1);
	begin_push(shell, slide, stage, transition_between(old, slide, wanted));
	object_unref(&stage->object);
	slide_destroy(old);
	return QUEUE_READY;
}

/* As end_push, but the last one stays until the queue's next is ready, so that there is no gap. */
static void pass_on(struct shell *shell, size_t index)
{
	struct layer *layer = &shell->layers[index];
	const struct transition_options *transition =
		layer->has_exit ? &layer->slide->transition : NULL;
	enum queue_answer answer =
		shell->stack.top == 1 ? take_turn(shell, transition) : QUEUE_EMPTY;
	if (answer == QUEUE_EMPTY) {
		end_push(shell, index, transition);
	} else if (answer == QUEUE_FETCHING && !layer->is_late) {
		set_time_left(shell, index, 0);
		layer->is_late = true;
	}
}

static void change_if_due(void *data)
{
	struct shell *shell = data;
	push_queue_expire(&shell->queue);
	for (size_t i = shell->stack.top + 1; i-- > 0;) {
		struct layer *layer = &shell->layers[i];
		if (layer->is_covered || layer->due > now(shell))
			continue;
		scene_clock_catch_up(clock_of(shell));
		if (layer->video)
			video_make_way(layer->video);
		if (i > 0) {
			pass_on(shell, i);
			/* The next may cover the rest, however soon its files come. */
			if (layer->is_late && clock_of(shell)->manual)
				break;
		} else {
			layer->is_late = true; /* until it is given another time */
			play_next(shell);
		}
	}
	if (!shell->stack.top)
		take_turn(shell, NULL);
	shell_update_due(shell);
}

void shell_follow_queue(struct shell *shell)
{
	change_if_due(shell);
	transactions_wake(&shell->group->players.steps);
}

static void handle_queue_ready(void *shell)
{
	shell_follow_queue(shell);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *shell)
{
	change_if_due(shell);
	return 0;
}

void shell_step(struct shell *shell, struct transaction *step)
{
	change_if_due(shell);
	if (shell->due <= now(shell))
		transaction_block(step, &shell->group->players.steps);
}

void shell_play(struct shell *shell, struct playlist *playlist, struct stage *stage,
                struct transaction *transaction)
{
	struct playlist_item first = *playlist_coming(playlist);
	shell_show(shell, stage, slide_transition(first.slide), NULL);
	shell->playlist = playlist;
	playlist_start(playlist, transaction, change_if_due, shell);
	begin_item(shell, &first);
}

const struct stage *shell_playlist_controls(const struct shell *shell)
{
	return shell->playlist && stack_base(&shell->stack) == 0 ? shell->playlist->controls : NULL;
}

bool shell_extend_push(struct shell *shell, const struct slide *slide)
{
	for (size_t i = 1; i <= shell->stack.top; i++) {
		if (slide_is_same(slide, shell->layers[i].slide)) {
			struct video *video = picture_stage_video(shell->stack.stages[i]);
			if (video && slide->lasts_its_video) {
				video_rewind(video);
				players_update(&shell->group->players);
			}
			start_time(shell, i, slide);
			return true;
		}
	}
	return false;
}

void shell_push(struct shell *shell, struct slide *slide, struct stage *stage)
{
	begin_push(shell, slide, stage, slide_transition(slide));
}

void shell_pop(struct shell *shell, struct transition_options *transition)
{
	/* The push keeps it, since it may have to stay until the next is ready. */
	struct layer *layer = &shell->layers[shell->stack.top];
	if (transition)
		SWAP(layer->slide->transition, *transition);
	layer->has_exit |= !!transition;
	pass_on(shell, shell->stack.top);
	shell_follow_queue(shell);
}

void shell_pop_all(struct shell *shell, const struct transition_options *transition)
{
	push_queue_clear(&shell->queue);
	while (shell->stack.top > 1)
		slide_destroy(remove_layer(shell, 1));
	if (shell->stack.top)
		end_push(shell, 1, transition);
	shell_follow_queue(shell);
}

const char *shell_overlay_name(const struct shell *shell, size_t place)
{
	return json_string_value(json_object_get(shell->layers[place].slide->json, "name"));
}

size_t shell_find_overlay(const struct shell *shell, const char *name)
{
	size_t place = MAX_STACK;
	while (place < STACK_PLACES && shell->stack.stages[place] &&
	       strcmp(shell_overlay_name(shell, place), name) != 0)
		place++;
	return place;
}

const struct slide *shell_overlay(const struct shell *shell, const char *name)
{
	size_t place = shell_find_overlay(shell, name);
	return place < STACK_PLACES ? shell->layers[place].slide : NULL;
}

void shell_set_overlay(struct shell *shell, size_t place, struct slide *slide, struct stage *stage)
{
	slide_destroy(shell->layers[place].slide);
	shell->layers[place].slide = slide;
	set_stage(shell, place, stage);
	restart(shell, stage);
	lay_out_all(shell->group);
	scene_clock_reschedule(clock_of(shell));
}

void shell_remove_overlay(struct shell *shell, size_t place)
{
	slide_destroy(remove_layer(shell, place));
	lay_out_all(shell->group);
}

void shell_remove_overlays(struct shell *shell)
{
	while (stack_has_overlays(&shell->stack))
		shell_remove_overlay(shell, MAX_STACK);
}

static void follow_stages(struct shell *shell)
{
	struct stack *stack = &shell->stack;
	size_t pushes = stack->top;
	for (size_t i = 0; i < STACK_PLACES; i++) {
		if (!shell->layers[i].has_path || stack->stages[i]->object.parent)
			continue;
		struct object *stage = scene_find(shell->group->server->scene,
		                                  stack->stages[i]->object.name, NULL);
		if (stage || i == 0)
			set_stage(shell, i, (struct stage *)stage);
		else if (i == stack->top)
			end_push(shell, i, NULL);
		else
			slide_destroy(remove_layer(shell, i--));
	}
	/* Not now, since this is in the middle of a commit. */
	if (pushes && !stack->top)
		push_queue_remind(&shell->queue);
}

void shell_update(struct shell *shell)
{
	follow_stages(shell);
	lay_out(shell);
	for (size_t i = 0; i < STACK_PLACES; i++)
		if (shell->stack.stages[i] && autoplay_start_new(shell->stack.stages[i]))
			scene_clock_reschedule(clock_of(shell));
	screen_update(shell->screen, &shell->stack);
	shell_update_due(shell);
}

void shell_set_power(struct shell *shell, bool on)
{
	shell->is_off = !on;
	screen_set_power(shell->screen, on);
	players_update(&shell->group->players);
}

struct shell *shell_of(const struct shell_group *group, const struct screen *screen)
{
	shell_for_each(shell, group)
		if (shell->screen == screen)
			return shell;
	abort();
}

struct shell *shell_for(const struct transaction *transaction)
{
	return shell_of(transaction->server->shells, transaction->screen);
}

struct shell *shell_create(struct shell_group *group, struct screen *screen)
{
	struct shell *shell = xcalloc(1, sizeof(*shell));
	*shell = (struct shell){ .group = group, .screen = screen, .due = NEVER };
	shell->layers[0].due = NEVER;
	list_init(&shell->rivals);
	push_queue_init(&shell->queue, group->server, screen, handle_queue_ready, shell);
	list_append(&group->shells, &shell->link);
	shell->timer = add_timer(group->server->loop, handle_timer, shell);
	return shell;
}

void shell_destroy(struct shell *shell)
{
	clear(shell);
	push_queue_finish(&shell->queue);
	set_stage(shell, 0, NULL);
	while (stack_has_overlays(&shell->stack))
		slide_destroy(remove_layer(shell, MAX_STACK));
	sd_event_source_disable_unref(shell->timer);
	json_decref(shell->last_place);
	list_remove(&shell->link);
	free(shell);
}
