#include "frame/screen.h"

#include <string.h>
#include <strings.h>

#include "base/loop.h"
#include "base/memory.h"
#include "frame/capture.h"
#include "frame/repaint.h"
#include "output/spare.h"

struct screen_group {
	struct output_backend backend;
	struct repaint_group repaints;
	struct list screens;
};

struct screen {
	struct list link;
	const char *name;
	struct compositor compositor;
	struct recovery recovery;
	struct transition_state transition;
	struct repaint repaint;

	sd_event_source *news; /* runs the checks, and tells of a change to the state or the area */
	struct list checks;
	enum screen_state known_state;
	struct box known_area;
};

static void shed_textures(void *group)
{
	screen_for_each(screen, group)
		renderer_shed_idle(screen->compositor.renderer);
}

struct screen_group *screen_group_create(sd_event *loop)
{
	struct screen_group *group = xcalloc(1, sizeof(*group));
	output_backend_init(&group->backend, loop);
	list_init(&group->screens);
	memory_set_shedder(shed_textures, group);
	return group;
}

static void screen_destroy(struct screen *screen)
{
	list_remove(&screen->link);
	sd_event_source_disable_unref(screen->news);
	repaint_finish(&screen->repaint);
	transition_state_finish(&screen->transition);
	compositor_finish(&screen->compositor);
	recovery_finish(&screen->recovery);
	free(screen);
}

void screen_group_destroy(struct screen_group *group)
{
	if (!group)
		return;
	memory_set_shedder(NULL, NULL);
	list_for_each_safe(struct screen, screen, &group->screens, link)
		screen_destroy(screen);
	output_backend_finish(&group->backend);
	free(group);
}

struct output_backend *screen_group_backend(struct screen_group *group)
{
	return &group->backend;
}

static void tell_listener(void *data)
{
	struct screen *screen = data;
	list_for_each_safe(struct gpu_check, check, &screen->checks, link)
		gpu_check_run(check, screen->compositor.renderer);

	enum screen_state state = recovery_state(&screen->recovery);
	struct box area = screen_area(screen);
	if (state == screen->known_state && area.width == screen->known_area.width &&
	    area.height == screen->known_area.height)
		return;
	screen->known_state = state;
	screen->known_area = area;
	const struct screen_listener *listener = &screen->repaint.listener;
	if (listener->changed)
		listener->changed(listener->data);
}

/* Unlike a frame, it must not come in the middle of a request. */
static int handle_news(sd_event_source *source, void *screen)
{
	loop_hand_off(tell_listener, screen);
	return 0;
}

static void recovery_changed(struct recovery *recovery, bool interrupts)
{
	struct screen *screen = CONTAINER_OF(recovery, struct screen, recovery);
	if (interrupts) {
		transition_state_follow_output(&screen->transition);
		repaint_restart(&screen->repaint);
	}
	sd_event_source_set_enabled(screen->news, SD_EVENT_ONESHOT);
}

struct screen *screen_create(struct screen_group *group, struct scene_clock *clock,
                             const char *name, const struct screen_settings *settings,
                             struct error *error)
{
	struct screen *screen = xcalloc(1, sizeof(*screen));
	screen->name = name;
	list_append(&group->screens, &screen->link);
	list_init(&screen->checks);
	compositor_init(&screen->compositor, settings);
	screen->transition.compositor = &screen->compositor;
	screen->transition.clock = clock;
	if (!recovery_init(&screen->recovery, &screen->compositor, &group->backend, error)) {
		screen_destroy(screen);
		return NULL;
	}
	repaint_init(&screen->repaint, &group->repaints, &screen->transition, &screen->recovery,
	             clock);
	/* The news comes before the next frame, so that stages can be laid out for it. */
	if (sd_event_add_defer(group->backend.loop, &screen->news, handle_news, screen) < 0)
		abort(); /* out of memory */
	sd_event_source_set_priority(screen->news, SD_EVENT_PRIORITY_IMPORTANT - 1);
	screen->known_state = recovery_state(&screen->recovery);
	screen->known_area = screen_area(screen);
	transition_state_follow_output(&screen->transition);
	screen->recovery.changed = recovery_changed;
	return screen;
}

struct screen *screen_next(const struct screen_group *group, const struct screen *screen)
{
	struct list *next = screen ? screen->link.next : group->screens.next;
	return next == &group->screens ? NULL : CONTAINER_OF(next, struct screen, link);
}

const char *screen_name(const struct screen *screen)
{
	return screen->name;
}

const char *screen_connector(const struct screen *screen)
{
	const char *found = screen->compositor.output->name;
	const char *wanted = screen->compositor.settings.output.name;
	return strcmp(found, "none") == 0 && strcmp(wanted, "auto") != 0 ? wanted : found;
}

struct screen *screen_find(const struct screen_group *group, const char *name, struct error *error)
{
	screen_for_each(screen, group)
		if (!name || strcasecmp(screen->name, name) == 0)
			return screen;
	screen_for_each(screen, group)
		if (strcasecmp(screen_connector(screen), name) == 0)
			return screen;

	error_format(error, "no output \"%s\"; the settings have", name);
	screen_for_each(screen, group)
		error_format(error, "%s%s \"%s\" (%s)", error->message,
		             screen == screen_next(group, NULL) ? "" : ",", screen->name,
		             screen_connector(screen));
	return NULL;
}

void screen_set_listener(struct screen *screen, const struct screen_listener *listener)
{
	screen->repaint.listener = *listener;
}

struct box screen_area(const struct screen *screen)
{
	return compositor_area(&screen->compositor);
}

struct affine screen_placement(const struct screen *screen)
{
	return compositor_placement(&screen->compositor, stack_bottom(screen_stack(screen)));
}

struct affine screen_overlay_placement(const struct screen *screen, const struct stage *stage)
{
	return compositor_placement(&screen->compositor, stage);
}

struct screen_stats screen_stats(const struct screen *screen)
{
	const struct compositor *compositor = &screen->compositor;
	const struct output_buffer *buffer = compositor->output->shown.buffer;
	enum screen_state state = recovery_state(&screen->recovery);
	bool has_reason =
		state == SCREEN_WAITING || state == SCREEN_BUSY || state == SCREEN_FAILING;
	int buffers = 0;
	for (size_t i = 0; i < MAX_OUTPUT_BUFFERS; i++)
		buffers += compositor->output->pool[i] != NULL;
	return (struct screen_stats){
		.frames = screen->repaint.frames,
		.dropped = screen->repaint.dropped,
		.texture_bytes = renderer_texture_bytes(compositor->renderer),
		.render = compositor->stats,
		.drawn = compositor->list.drawn,
		.culled = compositor->list.culled,
		.renderer = renderer_name(compositor->renderer),
		.renderer_version = renderer_version(compositor->renderer),
		.output = compositor->output->name,
		.state = state,
		.is_healthy = recovery_is_healthy(&screen->recovery),
		.has_overlay = compositor->overlay,
		.reason = has_reason ? screen->recovery.reason.message : NULL,
		.width = compositor->output->width,
		.height = compositor->output->height,
		.buffers = buffers,
		.buffer_width = buffer ? buffer->width : compositor->output->width,
		.buffer_height = buffer ? buffer->height : compositor->output->height,
		.quarter_turns = compositor->settings.quarter_turns,
		.refresh = (double)NS_PER_SECOND / (double)compositor->output->pacer.period,
		.format = compositor->settings.output.format,
		.scanout_format = compositor->output->format,
	};
}

const char *screen_state_name(enum screen_state state)
{
	static const char *const names[] = {
		[SCREEN_ON] = "on",           [SCREEN_OFF] = "off",   [SCREEN_LENT] = "lent",
		[SCREEN_WAITING] = "waiting", [SCREEN_BUSY] = "busy", [SCREEN_FAILING] = "failing",
	};
	return names[state];
}

void screen_set_loan(struct screen *screen, enum output_loan loan)
{
	recovery_set_loan(&screen->recovery, loan);
}

int screen_lease(struct screen *screen, dev_t card, struct error *error)
{
	return recovery_lease(&screen->recovery, card, error);
}

struct output_slot *screen_slot(struct screen *screen)
{
	return &screen->recovery.slot;
}

bool screen_find_spare_before(const struct screen *screen, char name[static 32])
{
	return strcmp(screen->compositor.settings.output.name, "auto") != 0 &&
	       spare_find_before(&screen->recovery.slot, screen->compositor.output, name);
}

void screen_set_power(struct screen *screen, bool on)
{
	recovery_set_power(&screen->recovery, on);
}

void screen_set_effects(struct screen *screen, struct stage *effects)
{
	object_ref(&effects->object);
	object_unref((struct object *)screen->compositor.effects);
	screen->compositor.effects = effects;
	screen->transition.dirty = true;
	repaint_schedule(&screen->repaint);
}

bool screen_has_effects(const struct screen *screen)
{
	return screen->compositor.effects;
}

struct vec2 screen_bend(const struct screen *screen, struct vec2 point, bool undoes)
{
	if (!screen_has_effects(screen))
		return point;
	const struct stack *stack = screen_stack(screen);
	struct look look = compositor_look(&screen->compositor, stack_bottom(stack), stack);
	return look_bend(&look, point, undoes);
}

void screen_set_overlay(struct screen *screen, bool on)
{
	if (on == !!screen->compositor.overlay)
		return;
	overlay_destroy(screen->compositor.overlay);
	screen->compositor.overlay = on ? overlay_create() : NULL;
	renderer_forget(screen->compositor.renderer);
	screen->transition.dirty = true;
	repaint_schedule(&screen->repaint);
}

const struct stack *screen_stack(const struct screen *screen)
{
	return &screen->transition.stack;
}

bool screen_shows_live(const struct screen *screen, const struct stage *stage)
{
	const struct transition_state *state = &screen->transition;
	size_t place = stack_find_seen(transition_state_drawn_stack(state), stage);
	return place < STACK_PLACES && transition_state_is_live(state, place) &&
	       recovery_takes_frames(&screen->recovery);
}

int64_t screen_video_switch(const struct screen *screen)
{
	return transition_state_video_switch(&screen->transition);
}

void screen_show(struct screen *screen, const struct stack *stack,
                 const struct transition_options *transition, struct screen_waiter *waiter)
{
	transition_state_show(&screen->transition, stack, transition);
	repaint_begin_change(&screen->repaint, transition);
	if (waiter)
		list_append(&screen->repaint.stage_waiters, &waiter->link);
}

void screen_start_transition(struct screen *screen, const struct transition_options *transition,
                             enum scanstage_direction direction)
{
	transition_state_start_half(&screen->transition, transition, direction);
	repaint_begin_change(&screen->repaint, transition);
}

void screen_update(struct screen *screen, const struct stack *stack)
{
	transition_state_set_stack(&screen->transition, stack);
	repaint_schedule(&screen->repaint);
}

void screen_schedule(struct screen *screen)
{
	repaint_schedule(&screen->repaint);
}

bool screen_surely_passes(const struct screen *screen, const struct gpu_question *question)
{
	return gpu_question_is_settled(question, screen->compositor.renderer);
}

void screen_queue_check(struct screen *screen, struct gpu_check *check)
{
	list_append(&screen->checks, &check->link);
	sd_event_source_set_enabled(screen->news, SD_EVENT_ONESHOT);
}

bool screen_wait_for_changes(struct screen *screen, struct screen_waiter *waiter)
{
	return repaint_wait_for_changes(&screen->repaint, waiter);
}

/* No frame may be coming to finish what this would put off. */
static struct still *capture_finished(struct screen *screen)
{
	struct draw_list *list = &screen->compositor.list;
	bool may_put_off = list->may_put_off;
	list->may_put_off = false;
	struct still *still = transition_state_capture(&screen->transition);
	list->may_put_off = may_put_off;
	return still;
}

struct still *screen_read(struct screen *screen, struct error *error)
{
	struct compositor *compositor = &screen->compositor;
	const struct output *output = compositor->output;
	/* A fade makes entries alike, and then a wider buffer no longer tells which one shows. */
	bool hides_indices = compositor->settings.output.format == SCANSTAGE_FORMAT_INDEXED8 &&
	                     output->format != compositor->settings.output.format &&
	                     (screen->transition.phase != PHASE_STAGE ||
	                      (output->has_frame && output->shown.buffer->is_written));
	struct still *still = NULL;
	bool is_read = true;
	if (recovery_state(&screen->recovery) == SCREEN_ON && output->has_frame && !hides_indices)
		is_read = capture_screen(compositor, &still, error);
	else
		still = capture_finished(screen);
	struct still *whole = NULL;
	if (is_read) {
		whole = still_create(output_whole_screen(output),
		                     compositor->settings.output.format);
		still_copy(whole, still);
	}
	still_destroy(still);
	return whole;
}
