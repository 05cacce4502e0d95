#include "frame/transition_run.h"

#include <limits.h>

#include "base/ease.h"
#include "frame/layout.h"

void transition_run_finish(struct transition_run *run)
{
	still_destroy(run->before);
	still_destroy(run->after);
	still_destroy(run->mask);
	*run = (struct transition_run){ 0 };
}

static enum scanstage_side side_of(const struct transition_options *options, int quarter_turns)
{
	static const enum scanstage_side sides[] = { SCANSTAGE_SIDE_LEFT, SCANSTAGE_SIDE_UP,
		                                     SCANSTAGE_SIDE_RIGHT, SCANSTAGE_SIDE_DOWN };
	int usual = options->type == SCANSTAGE_TRANSITION_PUSH ? 0 : 3; /* left, or down */
	return sides[((options->toward < 0 ? usual : options->toward) + quarter_turns) % 4];
}

void transition_run_start(struct transition_run *run, const struct transition_options *options,
                          enum scanstage_direction direction, double ms, int quarter_turns)
{
	struct scanstage_transition *timer = &run->timer;
	scanstage_transition_init(timer, options->type, direction, ms);
	scanstage_transition_set_hold_frames(timer, options->hold_frames);
	scanstage_transition_set_color(timer, transition_cover(options));
	scanstage_transition_set_seed(timer, (uint32_t)options->seed);
	scanstage_transition_set_softness(timer, options->softness);
	scanstage_transition_set_side(timer, side_of(options, quarter_turns));
	/* The wipes are numbered clockwise. */
	scanstage_transition_set_wipe(timer, (options->wipe + (unsigned)quarter_turns) % 4);
	run->at_start = *timer;
	scanstage_transition_set_sub_step(&run->at_start, 0);
	scanstage_transition_set_sub_step(timer, options->sub_step_ms);
	run->direction = direction;
	run->ms = ms;
	run->easing = options->ease;
}

static int to_pixel(double coordinate)
{
	return (int)CLAMP(floor(coordinate), (double)INT_MIN, (double)INT_MAX);
}

/* A cell is as near to a canvas pixel as whole output pixels come. */
static void set_cells(struct scanstage_transition *transition, int size,
                      const struct affine *placement)
{
	double across = fabs(placement->x.x + placement->y.x);
	double down = fabs(placement->x.y + placement->y.y);
	int width = MAX(to_pixel(across), 1), height = MAX(to_pixel(down), 1);
	scanstage_transition_set_cell(transition, to_pixel(placement->origin.x),
	                              to_pixel(placement->origin.y), width, height);
	if (size > 0)
		scanstage_transition_set_size(transition,
		                              MAX(to_pixel(size * across / width + 0.5), 1));
}

void transition_run_place(struct transition_run *run, const struct transition_options *options,
                          const struct affine *placement, double pixel_aspect)
{
	struct affine in_buffer = layout_in_buffer(*placement, run->scanout);
	const double *center =
		run->direction == SCANSTAGE_OUT ? options->out_center : options->in_center;
	if (isnan(center[0]))
		center = options->center;
	/* A point just inside the pixel stays inside it however the canvas is turned. */
	struct vec3 at = affine_flat_point(&in_buffer, center[0] + 1e-4, center[1] + 1e-4);

	struct scanstage_transition *timers[] = { &run->timer, &run->at_start };
	for (size_t i = 0; i < LENGTH(timers); i++) {
		set_cells(timers[i], options->size, &in_buffer);
		if (!isnan(center[0]))
			scanstage_transition_set_center(timers[i], to_pixel(at.x), to_pixel(at.y));
		scanstage_transition_set_pixel_aspect(timers[i], pixel_aspect);
		if (run->mask)
			scanstage_transition_set_mask(timers[i], &run->mask->buffer);
	}
}

static void move_still(struct still **still, struct scanout scanout, bool stretches)
{
	struct still *old = *still;
	if (!old || scanout_equal(still_scanout(old), scanout))
		return;
	if (stretches)
		old->box = scanout.box;
	*still = still_create(scanout, old->buffer.format);
	still_copy(*still, old);
	still_destroy(old);
}

void transition_run_move(struct transition_run *run, struct scanout scanout, bool stretches)
{
	run->scanout = scanout;
	move_still(&run->before, scanout, stretches);
	move_still(&run->after, scanout, stretches);
	move_still(&run->mask, scanout, true);
}

void transition_run_take(struct transition_run *run, struct still **still, struct still **picture)
{
	struct still *taken = *picture;
	if (scanout_equal(still_scanout(taken), run->scanout)) {
		*picture = *still;
		*still = taken;
	} else {
		still_copy(still_reserve(still, run->scanout, taken->buffer.format), taken);
	}
}

/* The library takes an easing as a bare function, which cannot carry one of our indices. */
static struct scanstage_transition eased(const struct transition_run *run)
{
	if (run->easing == EASE_LINEAR)
		return run->timer;
	struct scanstage_transition transition = run->at_start;
	double progress = ease(run->easing, scanstage_transition_progress(&run->timer));
	scanstage_transition_update(&transition, progress * run->ms);
	return transition;
}

double transition_run_weight(const struct transition_run *run)
{
	double weight = ease(run->easing, scanstage_transition_progress(&run->timer));
	return CLAMP(weight, 0, 1);
}

void transition_run_write(const struct transition_run *run, const struct scanstage_buffer *to)
{
	struct scanstage_transition transition = eased(run);
	if (run->before && run->after)
		scanstage_transition_write_between(&transition, to, &run->before->buffer,
		                                   &run->after->buffer);
	else
		scanstage_transition_write(&transition, to,
		                           &(run->before ? run->before : run->after)->buffer);
}

void transition_run_prefer_bare_cover(struct transition_run *run)
{
	struct still *before = run->before;
	struct still *bare = still_create(run->scanout, before->buffer.format);
	run->before = NULL;
	transition_run_write(run, &bare->buffer);
	if (still_first_color(bare) == still_first_color(before))
		still_destroy(before);
	else
		run->before = before;
	still_destroy(bare);
}
