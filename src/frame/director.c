#include "frame/director.h"

#include "frame/capture.h"
#include "frame/layout.h"
#include "frame/mask.h"
#include "scene/animation/motion.h"

/* On a screen this small, a transition's buffer may as well have the mode's size. */
#define SMALL_SCREEN (640 * 480)

static bool is_in_transition(const struct director *director)
{
	return director->phase == DIRECTOR_OUT || director->phase == DIRECTOR_IN;
}

/* `stage` may be NULL. The one that was held moves on from `time`. */
static void hold(struct stage **held, struct stage *stage, int64_t time)
{
	struct stage *old = *held;
	*held = stage_hold(stage);
	stage_release(old, time);
}

static void release_stages(struct director *director, int64_t time)
{
	hold(&director->held_leaving, NULL, time);
	hold(&director->held_arriving, NULL, time);
}

static void assign(struct stage **reference, struct stage *stage)
{
	object_ref((struct object *)stage);
	object_unref((struct object *)*reference);
	*reference = stage;
}

static void end_captures(struct director *director)
{
	still_destroy(director->spare);
	director->spare = NULL;
	capture_finish(director->painter);
}

/* `phase` is DIRECTOR_STAGE or DIRECTOR_COVERED. */
static void come_to_rest(struct director *director, enum director_phase phase)
{
	release_stages(director, director->time);
	assign(&director->live_leaving, NULL);
	director->is_live = false;
	end_captures(director);
	director->phase = phase;
	if (phase == DIRECTOR_STAGE)
		sweep_finish(&director->sweep);
}

void director_init(struct director *director, struct painter *painter)
{
	*director = (struct director){ .painter = painter, .dirty = true };
}

void director_finish(struct director *director)
{
	come_to_rest(director, DIRECTOR_STAGE);
	director_set_stage(director, NULL);
}

void director_set_stage(struct director *director, struct stage *stage)
{
	assign(&director->stage, stage);
	if (is_in_transition(director) && !director->options.live)
		hold(&director->held_arriving, stage, director->time);
	director->dirty = true;
}

struct stage *director_drawn_stage(const struct director *director)
{
	return director->live_leaving ? director->live_leaving : director->stage;
}

static void place_sweep(struct director *director)
{
	struct affine placement = painter_placement(director->painter, director->stage);
	sweep_place(&director->sweep, &director->options, &placement,
	            painter_pixel_aspect(director->painter));
	director->written_progress = NAN;
}

/* The buffers that suit a still of `own`, and any that the sweep has already. */
static struct scanout choose_scanout(const struct director *director, struct scanout own)
{
	const struct painter *painter = director->painter;
	const struct transition_options *options = &director->options;
	struct scanout whole = output_whole_screen(painter->output);
	if (!painter_lets_plane_scale(painter))
		return whole;
	struct scanout other = director->sweep.scanout.width ? director->sweep.scanout : own;
	bool is_black =
		transition_cover(options) == 0 && painter->format != SCANSTAGE_FORMAT_INDEXED8;
	/* These treat each pixel alike, so black borders stay black. */
	bool is_even = options->type == SCANSTAGE_TRANSITION_FADE ||
	               options->type == SCANSTAGE_TRANSITION_CROSSFADE;
	if (is_black && is_even && scanout_equal(other, own))
		return own;
	return layout_join(other, own, whole.box, is_black && box_area(whole.box) > SMALL_SCREEN);
}

/* Makes one of the sweep's stills show `spare`. */
static void take_spare(struct director *director, struct still **still)
{
	struct sweep *sweep = &director->sweep;
	struct scanout joined = choose_scanout(director, still_scanout(director->spare));
	bool moves = !scanout_equal(joined, sweep->scanout);
	sweep_move(sweep, joined, false);
	sweep_take(sweep, still, &director->spare);
	if (moves)
		place_sweep(director);
}

static void take_still(struct director *director, struct stage *stage, struct still **still)
{
	capture_stage(director->painter, stage, &director->spare);
	take_spare(director, still);
}

static void refresh_live_still(struct director *director)
{
	struct sweep *sweep = &director->sweep;
	if (director->is_live)
		take_still(director, director_drawn_stage(director),
		           sweep->after ? &sweep->after : &sweep->before);
}

struct still *director_capture(struct director *director)
{
	struct still *still = NULL;
	if (director->phase == DIRECTOR_STAGE) {
		capture_stage(director->painter, director->stage, &still);
		capture_finish(director->painter);
	} else {
		refresh_live_still(director);
		still = still_create(director->sweep.scanout, director->painter->format);
		sweep_write(&director->sweep, &still->buffer);
	}
	return still;
}

/* Drops the transition in progress, for one that goes on from `before`, which may be NULL. */
static void take_over(struct director *director, const struct transition_options *options,
                      struct still *before)
{
	sweep_finish(&director->sweep);
	assign(&director->live_leaving, NULL);
	director->options = *options;
	director->options.mask = (struct file_value){ 0 };
	if (options->live)
		release_stages(director, director->time);
	if (before) {
		still_destroy(director->spare);
		director->spare = before;
		take_spare(director, &director->sweep.before);
	}
}

/* `mask` may be NULL. */
static void start_sweep(struct director *director, enum scanstage_direction direction,
                        struct resource *mask)
{
	const struct transition_options *options = &director->options;
	struct sweep *sweep = &director->sweep;
	int quarter_turns = director->painter->quarter_turns;
	if (mask) {
		sweep->mask = still_create(sweep->scanout, SCANSTAGE_FORMAT_GREY8);
		mask_fill(&sweep->mask->buffer, image_from_resource(mask), quarter_turns);
	}
	if (!director->is_live)
		end_captures(director);
	bool is_half = director->is_stage_change && transition_goes_through_cover(options);
	double ms = options->ms / (is_half ? 2 : 1);
	sweep_start(sweep, options, direction, ms, quarter_turns);
	place_sweep(director);
	director->sweep_left = llround(ms * NS_PER_MS);
	director->frames_to_hold = options->hold_frames;
	director->phase = direction == SCANSTAGE_OUT ? DIRECTOR_OUT : DIRECTOR_IN;
	director->dirty = true;
}

/* `next`, if any, is the stage that an `in` will reveal. */
static void start_out(struct director *director, const struct transition_options *options,
                      struct stage *next)
{
	struct still *before = director_capture(director);
	/* A fade may have left no entry near the new cover colour. */
	if (director->phase != DIRECTOR_STAGE)
		still_admit_colors(before,
		                   &(struct scanstage_palette){ 1, { transition_cover(options) } });
	/* Uploads are slow, so they must not fall in the middle. */
	if (next)
		painter_upload(director->painter, next);

	/* Half of another transition is no stage that could be drawn anew. */
	director->is_live =
		options->live && director->stage && director_shows_whole_stage(director);
	take_over(director, options, before);
	if (director->is_live && next)
		assign(&director->live_leaving, director->stage);
	start_sweep(director, SCANSTAGE_OUT, options->mask.content);
}

static bool is_covered(const struct director *director)
{
	return director->phase == DIRECTOR_COVERED ||
	       (director->phase == DIRECTOR_OUT &&
	        scanstage_transition_progress(&director->sweep.timer) == 1);
}

/* Reveals `stage`. A lone `in` on a stage that is all there has only the cover to start from. */
static void start_in(struct director *director, const struct transition_options *options,
                     struct stage *stage)
{
	struct sweep *sweep = &director->sweep;
	bool interrupts = !director_shows_whole_stage(director), was_covered = is_covered(director);
	struct transition_options chosen = *options;
	chosen.color = was_covered ? director->options.color : options->color;

	take_over(director, &chosen,
	          interrupts || director->is_stage_change ? director_capture(director) : NULL);
	director->is_live = options->live;
	assign(&director->stage, stage);
	take_still(director, stage, &sweep->after);
	start_sweep(director, SCANSTAGE_IN, options->mask.content);

	/* The stage is mapped to the palette of `before`, which a fade may have drained. */
	if (interrupts)
		still_admit_colors(sweep->before, &sweep->after->palette);
	if (was_covered)
		sweep_prefer_bare_cover(sweep);
}

void director_show(struct director *director, struct stage *stage,
                   const struct transition_options *options)
{
	if (options) {
		/* Until the middle of a change, the stage that was to arrive has not been seen. */
		if (director->phase != DIRECTOR_OUT || !director->is_stage_change)
			hold(&director->held_leaving, director->stage, director->time);
		director->is_stage_change = true;
		if (transition_goes_through_cover(options))
			start_out(director, options, stage);
		else
			start_in(director, options, stage);
	} else {
		come_to_rest(director, DIRECTOR_STAGE);
	}
	director_set_stage(director, stage);
}

void director_start_half(struct director *director, const struct transition_options *options,
                         enum scanstage_direction direction)
{
	director->is_stage_change = false;
	if (direction == SCANSTAGE_OUT)
		start_out(director, options, NULL);
	else
		start_in(director, options, director->stage);
	director_set_stage(director, director->stage);
}

void director_follow_output(struct director *director)
{
	struct scanout whole = output_whole_screen(director->painter->output);
	if (director->phase != DIRECTOR_STAGE && !box_equal(whole.box, director->screen)) {
		sweep_move(&director->sweep, whole, true);
		place_sweep(director);
	}
	director->screen = whole.box;
	director->written_progress = NAN;
}

void director_restart_time(struct director *director, int64_t time)
{
	director->time = time;
}

/*
 * The two halves of a stage change share one timeline, so that it takes the time asked for. Only a
 * hold of more than the usual one frame stops that timeline in the middle.
 */
static void pass_the_middle(struct director *director)
{
	int64_t overshoot = -director->sweep_left;
	if (director->options.hold_frames > 1 && director->options.ms > 0) {
		director->sweep_left = 0;
		if (director->frames_to_hold-- > 0)
			return;
	}
	/* Under the cover, the buffers can change to what suits the new stage alone. */
	sweep_finish(&director->sweep);
	assign(&director->live_leaving, NULL);
	director->is_live = director->options.live;
	take_still(director, director->stage, &director->sweep.after);
	start_sweep(director, SCANSTAGE_IN, NULL);
	if (overshoot > 0) {
		director->sweep_left -= overshoot;
		scanstage_transition_update(&director->sweep.timer, (double)overshoot / NS_PER_MS);
	}
}

bool director_advance(struct director *director, int64_t time)
{
	if (!is_in_transition(director))
		return false;
	int64_t passed = MAX(time - director->time, 0);
	director->time += passed;
	director->sweep_left -= passed;
	director->dirty = true;
	scanstage_transition_update(&director->sweep.timer, (double)passed / NS_PER_MS);

	if (director->phase == DIRECTOR_OUT && director->is_stage_change) {
		if (director->sweep_left > 0)
			return false;
		pass_the_middle(director);
		if (director->phase == DIRECTOR_OUT)
			return false;
	}
	/* A part of a sub-step that is left over must not make a stage change run late. */
	if (director->is_stage_change && director->sweep_left <= 0 &&
	    scanstage_transition_progress(&director->sweep.timer) < 1)
		scanstage_transition_update(&director->sweep.timer, director->options.sub_step_ms);
	/* As in the middle, the usual one held frame takes no time: the stages get the rest. */
	if (director->sweep_left <= 0 && director->options.hold_frames <= 1)
		release_stages(director, director->time + director->sweep_left);
	if (scanstage_transition_is_active(&director->sweep.timer))
		return false;
	come_to_rest(director, director->phase == DIRECTOR_OUT ? DIRECTOR_COVERED : DIRECTOR_STAGE);
	return true;
}

bool director_is_moving(const struct director *director)
{
	if (director->phase != DIRECTOR_STAGE)
		return is_in_transition(director);
	for (const struct stage *stage = director->stage; stage; stage = stage_seen_beneath(stage))
		if (!stage->holds && stage_is_moving(stage))
			return true;
	return false;
}

bool director_shows_whole_stage(const struct director *director)
{
	return director->phase == DIRECTOR_STAGE ||
	       (director->phase == DIRECTOR_IN &&
	        scanstage_transition_progress(&director->sweep.timer) == 1);
}

/* Grows whenever any screen draws a change to the stage, or to one seen beneath it. */
static unsigned revision_of(const struct stage *stage)
{
	unsigned revision = 0;
	for (; stage; stage = stage_seen_beneath(stage))
		revision += stage->revision;
	return revision;
}

bool director_needs_frame(const struct director *director)
{
	const struct stage *stage = director_drawn_stage(director);
	bool drawn_elsewhere = revision_of(stage) != director->revision;
	while (stage && !stage->changed)
		stage = stage_seen_beneath(stage);
	return director->dirty || ((stage || drawn_elsewhere) &&
	                           (director->phase == DIRECTOR_STAGE || director->is_live));
}

static enum painted write_sweep(struct director *director, struct output_state *frame,
                                struct error *error)
{
	struct painter *painter = director->painter;
	struct sweep *sweep = &director->sweep;
	double progress = scanstage_transition_progress(&sweep->timer);
	if (progress == director->written_progress && !director->is_live)
		return PAINTED_NOTHING;
	painter->stats.shaded = 0;
	refresh_live_still(director);
	if (!painter_begin(painter, sweep->scanout, frame, error))
		return PAINTED_FAILURE;
	if (!scanout_equal(sweep->scanout, output_state_scanout(frame))) {
		sweep_move(sweep, output_state_scanout(frame), false);
		place_sweep(director);
	}

	struct scanstage_buffer view;
	if (!output_buffer_map(frame->buffer, BUFFER_WRITE, &view, error))
		return PAINTED_FAILURE;
	view.palette = view.format == SCANSTAGE_FORMAT_INDEXED8 ? &frame->palette : NULL;
	sweep_write(sweep, &view);
	output_buffer_unmap(frame->buffer);
	painter->stats.shaded += view.width * view.height;
	director->written_progress = progress;
	return PAINTED_FRAME;
}

enum painted director_paint(struct director *director, struct output_state *frame,
                            struct error *error)
{
	director->dirty = false;
	enum painted painted =
		director->phase == DIRECTOR_STAGE
			? painter_draw(director->painter, director->stage, frame, error)
			: write_sweep(director, frame, error);
	director->revision = revision_of(director_drawn_stage(director));
	return painted;
}
