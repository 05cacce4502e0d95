#include "frame/director.h"

#include "frame/mask.h"
#include "frame/still.h"
#include "scene/motion.h"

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

/* `phase` is DIRECTOR_STAGE or DIRECTOR_COVERED. */
static void come_to_rest(struct director *director, enum director_phase phase)
{
	release_stages(director, director->time);
	assign(&director->live_leaving, NULL);
	director->is_live = false;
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

static struct scanstage_buffer *create_still(const struct painter *painter,
                                             enum scanstage_format format)
{
	return still_create(painter->output->width, painter->output->height, format);
}

static void refresh_live_still(struct director *director)
{
	struct sweep *sweep = &director->sweep;
	if (director->is_live)
		painter_capture(director->painter, director_drawn_stage(director),
		                sweep->after ? sweep->after : sweep->before);
}

void director_capture(struct director *director, const struct scanstage_buffer *still)
{
	if (director->phase == DIRECTOR_STAGE) {
		painter_capture(director->painter, director->stage, still);
	} else {
		refresh_live_still(director);
		sweep_write(&director->sweep, still);
	}
}

/* Drops the transition in progress, for one that goes on from `before`, which may be NULL. */
static void take_over(struct director *director, const struct transition_options *options,
                      struct scanstage_buffer *before)
{
	sweep_finish(&director->sweep);
	assign(&director->live_leaving, NULL);
	director->sweep.before = before;
	if (options->mask.content) {
		director->sweep.mask = create_still(director->painter, SCANSTAGE_FORMAT_GREY8);
		mask_fill(director->sweep.mask, image_from_resource(options->mask.content),
		          director->painter->quarter_turns);
	}
	director->options = *options;
	director->options.mask = (struct file_value){ 0 };
	if (options->live)
		release_stages(director, director->time);
}

static void start_sweep(struct director *director, enum scanstage_direction direction)
{
	const struct transition_options *options = &director->options;
	bool is_half = director->is_stage_change && transition_goes_through_cover(options);
	double ms = options->ms / (is_half ? 2 : 1);
	struct affine placement = painter_placement(director->painter, director->stage);
	sweep_start(&director->sweep, options, direction, ms, &placement,
	            director->painter->quarter_turns, painter_pixel_aspect(director->painter));
	director->sweep_left = llround(ms * NS_PER_MS);
	director->frames_to_hold = options->hold_frames;
	director->phase = direction == SCANSTAGE_OUT ? DIRECTOR_OUT : DIRECTOR_IN;
	director->dirty = true;
}

/* `next`, if any, is the stage that an `in` will reveal. */
static void start_out(struct director *director, const struct transition_options *options,
                      struct stage *next)
{
	struct scanstage_buffer *before =
		create_still(director->painter, director->painter->format);
	/* A stage's first drawing allocates and is slow, so it must not fall in the middle. */
	if (next)
		painter_capture(director->painter, next, before);
	director_capture(director, before);
	/* A fade may have left no entry near the new cover colour. */
	if (director->phase != DIRECTOR_STAGE)
		still_admit_colors(before,
		                   &(struct scanstage_palette){ 1, { transition_cover(options) } });

	/* Half of another transition is no stage that could be drawn anew. */
	director->is_live =
		options->live && director->stage && director_shows_whole_stage(director);
	take_over(director, options, before);
	if (director->is_live && next)
		assign(&director->live_leaving, director->stage);
	start_sweep(director, SCANSTAGE_OUT);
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
	struct painter *painter = director->painter;
	struct sweep *sweep = &director->sweep;
	bool interrupts = !director_shows_whole_stage(director), was_covered = is_covered(director);
	struct color cover = was_covered ? director->options.color : options->color;

	struct scanstage_buffer *before = NULL;
	if (interrupts || director->is_stage_change) {
		before = create_still(painter, painter->format);
		director_capture(director, before);
	}
	take_over(director, options, before);
	director->options.color = cover;
	director->is_live = options->live;
	assign(&director->stage, stage);
	sweep->after = create_still(painter, painter->format);
	painter_capture(painter, stage, sweep->after);
	start_sweep(director, SCANSTAGE_IN);

	/* The stage is mapped to the palette of `before`, which a fade may have drained. */
	if (interrupts)
		still_admit_colors(before, sweep->after->palette);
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
	const struct output *output = director->painter->output;
	sweep_resize(&director->sweep, output->width, output->height);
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
	struct sweep *sweep = &director->sweep;
	sweep->after = sweep->before;
	sweep->before = NULL;
	assign(&director->live_leaving, NULL);
	director->is_live = director->options.live;
	if (!director->is_live)
		painter_capture(director->painter, director->stage, sweep->after);
	start_sweep(director, SCANSTAGE_IN);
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

bool director_paint(struct director *director, struct error *error)
{
	director->dirty = false;
	if (director->phase == DIRECTOR_STAGE) {
		painter_draw(director->painter, director->stage);
		director->revision = revision_of(director->stage);
		return true;
	}
	refresh_live_still(director);
	director->revision = revision_of(director_drawn_stage(director));
	struct scanstage_buffer scanout;
	if (!output_begin_write(director->painter->output, &scanout, error))
		return false;
	sweep_write(&director->sweep, &scanout);
	return true;
}
