#include "transition/timer.h"

#include "base/util.h"

/* 100 days: short enough that its nanoseconds times TRANSITION_WHOLE fit in 63 bits. */
#define LONGEST_MS 8.64e9

static int64_t to_nanoseconds(double ms)
{
	if (!(ms > 0))
		return 0;
	/* Rounds to the nearest without needing libm. */
	return ((int64_t)(MIN(ms, LONGEST_MS) * 2 * NS_PER_MS) + 1) / 2;
}

void scanstage_transition_init(struct scanstage_transition *transition,
                               enum scanstage_transition_type type,
                               enum scanstage_direction direction, double ms)
{
	*transition = (struct scanstage_transition){
		.duration = to_nanoseconds(ms),
		.type = type,
		.direction = direction,
		.wipe = SCANSTAGE_WIPE_NE_SW,
		.hold_frames = 1,
	};
}

void scanstage_transition_update(struct scanstage_transition *transition, double ms)
{
	if (!scanstage_transition_is_active(transition))
		return;
	if (transition->elapsed == transition->duration) {
		transition->frames_held++;
		return;
	}

	int64_t time = transition->carried + to_nanoseconds(ms);
	bool stepped = transition->type == SCANSTAGE_TRANSITION_WIPE && transition->sub_step > 0;
	transition->carried = stepped ? time % transition->sub_step : 0;
	transition->elapsed =
		MIN(transition->elapsed + time - transition->carried, transition->duration);
}

bool scanstage_transition_is_active(const struct scanstage_transition *transition)
{
	return transition->duration > 0 && (transition->elapsed < transition->duration ||
	                                    transition->frames_held < transition->hold_frames);
}

double scanstage_transition_progress(const struct scanstage_transition *transition)
{
	if (transition->duration == 0)
		return 1;
	return (double)transition->elapsed / (double)transition->duration;
}

unsigned transition_position(const struct scanstage_transition *transition)
{
	if (transition->duration == 0)
		return TRANSITION_WHOLE;
	return (unsigned)(transition->elapsed * TRANSITION_WHOLE / transition->duration);
}

unsigned transition_factor(const struct scanstage_transition *transition)
{
	unsigned position = transition_position(transition);
	return transition->direction == SCANSTAGE_OUT ? TRANSITION_WHOLE - position : position;
}

void scanstage_transition_set_center(struct scanstage_transition *transition, int x, int y)
{
	transition->has_center = true;
	transition->center_x = x;
	transition->center_y = y;
}

void scanstage_transition_set_out_center(struct scanstage_transition *transition, int x, int y)
{
	if (transition->direction == SCANSTAGE_OUT)
		scanstage_transition_set_center(transition, x, y);
}

void scanstage_transition_set_in_center(struct scanstage_transition *transition, int x, int y)
{
	if (transition->direction == SCANSTAGE_IN)
		scanstage_transition_set_center(transition, x, y);
}

void scanstage_transition_set_wipe(struct scanstage_transition *transition,
                                   enum scanstage_wipe wipe)
{
	transition->wipe = wipe;
}

void scanstage_transition_set_hold_frames(struct scanstage_transition *transition, int frames)
{
	transition->hold_frames = frames;
}

void scanstage_transition_set_sub_step(struct scanstage_transition *transition, double ms)
{
	transition->sub_step = to_nanoseconds(ms);
}
