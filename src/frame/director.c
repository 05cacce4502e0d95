#include "frame/director.h"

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

void director_init(struct director *director, struct painter *painter)
{
	*director = (struct director){
		.painter = painter,
		.dirty = true,
		.picture = painter_create_buffer(painter, painter->format),
	};
}

void director_finish(struct director *director)
{
	release_stages(director, director->time);
	director_set_stage(director, NULL);
	free(director->picture.pixels);
}

void director_set_stage(struct director *director, struct stage *stage)
{
	object_ref((struct object *)stage);
	object_unref((struct object *)director->stage);
	director->stage = stage;
	if (is_in_transition(director))
		hold(&director->held_arriving, stage, director->time);
	director->dirty = true;
}

/* An `out` goes on from whatever is on the screen, even half of another transition. */
static void start_half(struct director *director, enum scanstage_direction direction)
{
	struct painter *painter = director->painter;
	if (direction == SCANSTAGE_IN || director->phase == DIRECTOR_STAGE)
		painter_capture(painter, director->stage, &director->picture);
	else
		scanstage_transition_write(&director->half, &director->picture, &director->picture);

	double ms = director->options.ms / (director->is_stage_change ? 2 : 1);
	struct affine placement = painter_placement(painter, director->stage);
	transition_start(&director->half, &director->options, direction, ms, &placement,
	                 painter->quarter_turns);
	director->half_left = llround(ms * NS_PER_MS);
	director->frames_to_hold = director->options.hold_frames;
	director->phase = direction == SCANSTAGE_OUT ? DIRECTOR_OUT : DIRECTOR_IN;
	director->dirty = true;
}

void director_show(struct director *director, struct stage *stage,
                   const struct transition_options *options)
{
	if (options) {
		/* Until the middle of a change, the stage that was to arrive has not been seen. */
		if (director->phase != DIRECTOR_OUT || !director->is_stage_change)
			hold(&director->held_leaving, director->stage, director->time);
		director->options = *options;
		director->is_stage_change = true;
		start_half(director, SCANSTAGE_OUT);
	} else {
		director->phase = DIRECTOR_STAGE;
		release_stages(director, director->time);
	}
	director_set_stage(director, stage);
}

void director_start_half(struct director *director, const struct transition_options *options,
                         enum scanstage_direction direction)
{
	director->options = *options;
	director->is_stage_change = false;
	start_half(director, direction);
	hold(&director->held_arriving, director->stage, director->time);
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
	int64_t overshoot = -director->half_left;
	if (director->options.hold_frames > 1 && director->options.ms > 0) {
		director->half_left = 0;
		if (director->frames_to_hold-- > 0)
			return;
	}
	start_half(director, SCANSTAGE_IN);
	if (overshoot > 0) {
		director->half_left -= overshoot;
		scanstage_transition_update(&director->half, (double)overshoot / NS_PER_MS);
	}
}

bool director_advance(struct director *director, int64_t time)
{
	if (!is_in_transition(director))
		return false;
	int64_t passed = MAX(time - director->time, 0);
	director->time += passed;
	director->half_left -= passed;
	director->dirty = true;
	scanstage_transition_update(&director->half, (double)passed / NS_PER_MS);

	if (director->phase == DIRECTOR_OUT && director->is_stage_change) {
		if (director->half_left > 0)
			return false;
		pass_the_middle(director);
		if (director->phase == DIRECTOR_OUT)
			return false;
	}
	/* A part of a sub-step that is left over must not make a stage change run late. */
	if (director->is_stage_change && director->half_left <= 0 &&
	    scanstage_transition_progress(&director->half) < 1)
		scanstage_transition_update(&director->half, director->options.sub_step_ms);
	/* As in the middle, the usual one held frame takes no time: the stages get the rest. */
	if (director->half_left <= 0 && director->options.hold_frames <= 1)
		release_stages(director, director->time + director->half_left);
	if (scanstage_transition_is_active(&director->half))
		return false;
	release_stages(director, director->time);
	director->phase = director->phase == DIRECTOR_OUT ? DIRECTOR_COVERED : DIRECTOR_STAGE;
	return true;
}

bool director_is_moving(const struct director *director)
{
	return is_in_transition(director) ||
	       (director->phase == DIRECTOR_STAGE && director->stage && !director->stage->holds &&
	        stage_is_moving(director->stage));
}

bool director_shows_whole_stage(const struct director *director)
{
	return director->phase == DIRECTOR_STAGE ||
	       (director->phase == DIRECTOR_IN &&
	        scanstage_transition_progress(&director->half) == 1);
}

bool director_needs_frame(const struct director *director)
{
	return director->dirty ||
	       (director->phase == DIRECTOR_STAGE && director->stage && director->stage->changed);
}

bool director_paint(struct director *director, struct error *error)
{
	director->dirty = false;
	if (director->phase == DIRECTOR_STAGE) {
		painter_draw(director->painter, director->stage);
		return true;
	}
	struct scanstage_buffer scanout;
	if (!output_begin_write(director->painter->output, &scanout, error))
		return false;
	scanstage_transition_write(&director->half, &scanout, &director->picture);
	return true;
}
