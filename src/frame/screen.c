#include "frame/screen.h"

#include <string.h>

#include "frame/capture.h"
#include "frame/repaint.h"
#include "pixel/enlarge.h"
#include "pixel/format.h"
#include "scene/animation/cue.h"
#include "scene/core/builtin.h"

struct screen_group {
	struct output_backend backend;
	struct repaint_group repaints;
};

struct screen {
	struct painter painter;
	struct keeper keeper;
	struct director director;
	struct repaint repaint;

	sd_event_source *news; /* tells the listener of a change to the next two */
	enum screen_state known_state;
	struct box known_area;
};

struct screen_group *screen_group_create(sd_event *loop)
{
	struct screen_group *group = xcalloc(1, sizeof(*group));
	output_backend_init(&group->backend, loop);
	return group;
}

void screen_group_destroy(struct screen_group *group)
{
	if (group)
		output_backend_finish(&group->backend);
	free(group);
}

void screen_group_reserve(struct screen_group *group, const char *output)
{
	output_backend_reserve(&group->backend, output);
}

static int tell_listener(sd_event_source *source, void *data)
{
	struct screen *screen = data;
	enum screen_state state = keeper_state(&screen->keeper);
	struct box area = screen_area(screen);
	if (state == screen->known_state && area.width == screen->known_area.width &&
	    area.height == screen->known_area.height)
		return 0;
	screen->known_state = state;
	screen->known_area = area;
	const struct screen_listener *listener = &screen->repaint.listener;
	if (listener->changed)
		listener->changed(listener->data);
	return 0;
}

/* A built-in screen may be under a pushed stage, or have been made for a display that is gone. */
static void fit_builtin_stages(struct screen *screen, struct stage *top)
{
	struct box area = screen_area(screen);
	for (struct stage *stage = top; stage; stage = stage->beneath)
		builtin_stage_follow_output(stage, area.width, area.height);
}

static void keeper_interrupted(struct keeper *keeper)
{
	struct screen *screen = CONTAINER_OF(keeper, struct screen, keeper);
	fit_builtin_stages(screen, screen->director.stage);
	director_follow_output(&screen->director);
	repaint_restart(&screen->repaint);
	sd_event_source_set_enabled(screen->news, SD_EVENT_ONESHOT);
}

static void keeper_recovered(struct keeper *keeper)
{
	struct screen *screen = CONTAINER_OF(keeper, struct screen, keeper);
	sd_event_source_set_enabled(screen->news, SD_EVENT_ONESHOT);
}

/* The news comes before the next frame, so that stages can be laid out for it. */
static bool init_news(struct screen *screen, sd_event *loop, struct error *error)
{
	int result = sd_event_add_defer(loop, &screen->news, tell_listener, screen);
	if (result < 0)
		return error_set(error, "cannot watch the screen: %s", strerror(-result));
	sd_event_source_set_priority(screen->news, SD_EVENT_PRIORITY_IMPORTANT - 1);
	screen->known_state = keeper_state(&screen->keeper);
	screen->known_area = screen_area(screen);
	return true;
}

struct screen *screen_create(struct screen_group *group, struct scene_clock *clock,
                             const struct screen_settings *settings, struct error *error)
{
	sd_event *loop = group->backend.loop;
	struct screen *screen = xcalloc(1, sizeof(*screen));
	painter_init(&screen->painter, settings);
	director_init(&screen->director, &screen->painter);
	if (!keeper_init(&screen->keeper, &screen->painter, &group->backend, settings, error) ||
	    !repaint_init(&screen->repaint, &group->repaints, &screen->director, &screen->keeper,
	                  clock, error) ||
	    !init_news(screen, loop, error)) {
		screen_destroy(screen);
		return NULL;
	}
	director_follow_output(&screen->director);
	screen->keeper.interrupted = keeper_interrupted;
	screen->keeper.recovered = keeper_recovered;
	return screen;
}

void screen_destroy(struct screen *screen)
{
	if (!screen)
		return;
	sd_event_source_disable_unref(screen->news);
	repaint_finish(&screen->repaint);
	director_finish(&screen->director);
	painter_finish(&screen->painter);
	keeper_finish(&screen->keeper);
	free(screen);
}

void screen_set_listener(struct screen *screen, const struct screen_listener *listener)
{
	screen->repaint.listener = *listener;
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
	struct render_stats counts = painter->stats;
	const struct output_buffer *buffer = painter->output->shown.buffer;
	enum screen_state state = keeper_state(&screen->keeper);
	bool has_reason =
		state == SCREEN_WAITING || state == SCREEN_BUSY || state == SCREEN_FAILING;
	return (struct screen_stats){
		.frames = screen->repaint.frames,
		.dropped = screen->repaint.dropped,
		.texture_bytes = renderer_texture_bytes(painter->renderer),
		.draw_calls = counts.draw_calls,
		.target_switches = counts.target_switches,
		.vertices = counts.vertices,
		.shaded = (uint64_t)llround(counts.shaded),
		.drawn = painter->list.drawn,
		.culled = painter->list.culled,
		.renderer = renderer_name(painter->renderer),
		.renderer_version = renderer_version(painter->renderer),
		.output = painter->output->name,
		.state = state,
		.reason = has_reason ? screen->keeper.reason.message : NULL,
		.width = painter->output->width,
		.height = painter->output->height,
		.buffer_width = buffer ? buffer->width : painter->output->width,
		.buffer_height = buffer ? buffer->height : painter->output->height,
		.quarter_turns = painter->quarter_turns,
		.refresh = (double)NS_PER_SECOND / (double)painter->output->pacer.period,
		.format = painter->format,
		.scanout_format = painter->output->format,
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

void screen_release(struct screen *screen)
{
	keeper_set_lent(&screen->keeper, true);
}

void screen_acquire(struct screen *screen)
{
	keeper_set_lent(&screen->keeper, false);
}

bool screen_shares_card(const struct screen *screen, const struct screen *other)
{
	return output_slots_share_card(&screen->keeper.port, &other->keeper.port);
}

void screen_set_power(struct screen *screen, bool on)
{
	keeper_set_power(&screen->keeper, on);
}

bool screen_is_healthy(const struct screen *screen)
{
	return keeper_is_healthy(&screen->keeper);
}

void screen_set_overlay(struct screen *screen, bool on)
{
	if (on == screen_has_overlay(screen))
		return;
	overlay_destroy(screen->painter.overlay);
	screen->painter.overlay = on ? overlay_create() : NULL;
	renderer_forget(screen->painter.renderer);
	screen->director.dirty = true;
	repaint_schedule(&screen->repaint);
}

bool screen_has_overlay(const struct screen *screen)
{
	return screen->painter.overlay;
}

struct stage *screen_stage(const struct screen *screen)
{
	return screen->director.stage;
}

void screen_return_to(struct screen *screen, struct stage *stage,
                      const struct transition_options *transition)
{
	fit_builtin_stages(screen, stage);
	director_show(&screen->director, stage, transition);
	screen->repaint.stage_has_path = stage && stage->object.parent;
	repaint_begin_change(&screen->repaint, transition);
}

void screen_show(struct screen *screen, struct stage *stage,
                 const struct transition_options *transition, struct screen_waiter *waiter)
{
	if (stage->has_cues) {
		scene_clock_advance_stage(screen->repaint.clock, stage,
		                          scene_clock_now(screen->repaint.clock));
		cues_replay(stage);
	}
	screen_return_to(screen, stage, transition);
	if (waiter)
		list_append(&screen->repaint.stage_waiters, &waiter->link);
}

void screen_start_transition(struct screen *screen, const struct transition_options *transition,
                             enum scanstage_direction direction)
{
	director_start_half(&screen->director, transition, direction);
	repaint_begin_change(&screen->repaint, transition);
}

void screen_scene_changed(struct screen *screen, const struct scene *scene)
{
	struct stage *stage = screen->director.stage;
	if (screen->repaint.stage_has_path && !stage->object.parent) {
		stage = (struct stage *)scene_find(scene, stage->object.name, NULL);
		screen->repaint.stage_has_path = stage;
		director_set_stage(&screen->director, stage);
	}
	if (stage && cues_play_new(stage))
		scene_clock_reschedule(screen->repaint.clock);
	repaint_schedule(&screen->repaint);
}

bool screen_prepare_shader(struct screen *screen, struct shader *shader,
                           struct shader_report *report, struct error *error)
{
	return renderer_prepare_shader(screen->painter.renderer, shader, report, error);
}

bool screen_check_canvas(struct screen *screen, const struct stage *stage, struct error *error)
{
	return renderer_fits_canvas(screen->painter.renderer, stage->width, stage->height) ||
	       error_set(error,
	                 "out of texture memory for a canvas of %dx%d; make the stage smaller",
	                 stage->width, stage->height);
}

bool screen_check_image(struct screen *screen, const struct image *image, struct error *error)
{
	return renderer_fits_image(screen->painter.renderer, image) ||
	       error_set(error, "out of texture memory for a picture of %dx%d; use a smaller one",
	                 image->stored_width, image->stored_height);
}

bool screen_wait_for_changes(struct screen *screen, struct screen_waiter *waiter)
{
	return repaint_wait_for_changes(&screen->repaint, waiter);
}

/* Packed, with any palette after the pixels, so that one free() takes both. */
static struct scanstage_buffer create_picture(int width, int height, enum scanstage_format format)
{
	size_t stride = (size_t)width * pixel_size(format);
	size_t size = roundup(stride * (size_t)height, _Alignof(struct scanstage_palette));
	char *pixels = xcalloc(1, size + sizeof(struct scanstage_palette));
	return (struct scanstage_buffer){
		.pixels = pixels,
		.width = width,
		.height = height,
		.stride = stride,
		.format = format,
		.palette = format == SCANSTAGE_FORMAT_INDEXED8 ? (void *)(pixels + size) : NULL,
	};
}

bool screen_read(struct screen *screen, struct scanstage_buffer *picture, struct error *error)
{
	struct painter *painter = &screen->painter;
	const struct output *output = painter->output;
	/* A fade makes entries alike, and then a wider buffer no longer tells which one shows. */
	bool hides_indices = painter->format == SCANSTAGE_FORMAT_INDEXED8 &&
	                     output->format != painter->format &&
	                     (screen->director.phase != DIRECTOR_STAGE ||
	                      (output->has_frame && output->shown.buffer->is_written));
	struct still *still = NULL;
	bool is_read = true;
	if (keeper_state(&screen->keeper) == SCREEN_ON && output->has_frame && !hides_indices)
		is_read = capture_screen(painter, &still, error);
	else
		still = director_capture(&screen->director);
	if (is_read) {
		struct box box = still->box;
		*picture = create_picture(output->width, output->height, painter->format);
		pixel_enlarge(picture, box.x, box.y, box.width, box.height, &still->buffer);
	}
	still_destroy(still);
	return is_read;
}
