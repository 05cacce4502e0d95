#include "transition/timer.h"

#include "base/util.h"

/* 100 days: short enough that its nanoseconds times TRANSITION_WHOLE fit in 63 bits. */
#define LONGEST_MS 8.64e9
#define MAX_ASPECT 64.0

static int64_t to_nanoseconds(double ms)
{
	if (!(ms > 0))
		return 0;
	/* Rounds to the nearest without needing libm. */
	return ((int64_t)(MIN(ms, LONGEST_MS) * 2 * NS_PER_MS) + 1) / 2;
}

/* From 0 to TRANSITION_WHOLE. NaN gives 0. */
static unsigned to_fraction(double share)
{
	return share > 0 ? (unsigned)(MIN(share, 1) * TRANSITION_WHOLE) : 0;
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
		.pixel_height = TRANSITION_WHOLE,
		.side = type == SCANSTAGE_TRANSITION_PUSH ? SCANSTAGE_SIDE_LEFT
		                                          : SCANSTAGE_SIDE_DOWN,
		.columns.pitch = 1,
		.rows.pitch = 1,
		.softness = TRANSITION_WHOLE / 8,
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
	if (transition->elapsed == transition->duration)
		return TRANSITION_WHOLE;
	if (transition->ease && transition->elapsed > 0)
		return to_fraction(transition->ease(scanstage_transition_progress(transition)));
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

void scanstage_transition_set_color(struct scanstage_transition *transition, uint32_t color)
{
	transition->color = color & 0xffffff;
}

void scanstage_transition_set_ease(struct scanstage_transition *transition,
                                   double (*ease)(double progress))
{
	transition->ease = ease;
}

void scanstage_transition_set_side(struct scanstage_transition *transition,
                                   enum scanstage_side side)
{
	transition->side = side;
}

void scanstage_transition_set_cell(struct scanstage_transition *transition, int x, int y, int width,
                                   int height)
{
	transition->columns =
		(struct scanstage_grid){ x, CLAMP(width, 1, TRANSITION_LONGEST_SIDE) };
	transition->rows = (struct scanstage_grid){ y, CLAMP(height, 1, TRANSITION_LONGEST_SIDE) };
}

void scanstage_transition_set_size(struct scanstage_transition *transition, int cells)
{
	transition->size = CLAMP(cells, 0, TRANSITION_LONGEST_SIDE);
}

void scanstage_transition_set_mask(struct scanstage_transition *transition,
                                   const struct scanstage_buffer *mask)
{
	transition->mask = mask ? *mask : (struct scanstage_buffer){ 0 };
}

void scanstage_transition_set_softness(struct scanstage_transition *transition, double softness)
{
	transition->softness = (int)to_fraction(softness);
}

void scanstage_transition_set_pixel_aspect(struct scanstage_transition *transition, double aspect)
{
	double height = aspect > 0 ? 1 / CLAMP(aspect, 1.0 / MAX_ASPECT, MAX_ASPECT) : 1;
	transition->pixel_height = (uint16_t)(height * TRANSITION_WHOLE + 0.5);
}

void scanstage_transition_set_seed(struct scanstage_transition *transition, uint32_t seed)
{
	transition->seed = seed;
}
