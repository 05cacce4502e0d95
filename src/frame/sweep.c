#include "frame/sweep.h"

#include "base/ease.h"
#include "frame/still.h"

void sweep_finish(struct sweep *sweep)
{
	still_destroy(sweep->before);
	still_destroy(sweep->after);
	still_destroy(sweep->mask);
	*sweep = (struct sweep){ 0 };
}

void sweep_start(struct sweep *sweep, const struct transition_options *options,
                 enum scanstage_direction direction, double ms, const struct affine *placement,
                 int quarter_turns, double pixel_aspect)
{
	transition_start(&sweep->timer, options, direction, ms, placement, quarter_turns);
	scanstage_transition_set_pixel_aspect(&sweep->timer, pixel_aspect);
	if (sweep->mask)
		scanstage_transition_set_mask(&sweep->timer, sweep->mask);
	sweep->at_start = sweep->timer;
	scanstage_transition_set_sub_step(&sweep->at_start, 0);
	sweep->ms = ms;
	sweep->easing = options->ease;
}

void sweep_resize(struct sweep *sweep, int width, int height)
{
	sweep->before = still_resize(sweep->before, width, height);
	sweep->after = still_resize(sweep->after, width, height);
	sweep->mask = still_resize(sweep->mask, width, height);
	if (sweep->mask) {
		scanstage_transition_set_mask(&sweep->timer, sweep->mask);
		scanstage_transition_set_mask(&sweep->at_start, sweep->mask);
	}
}

/* The library takes an easing as a bare function, which cannot carry one of our indices. */
static struct scanstage_transition eased(const struct sweep *sweep)
{
	if (sweep->easing == EASE_LINEAR)
		return sweep->timer;
	struct scanstage_transition transition = sweep->at_start;
	double progress = ease(sweep->easing, scanstage_transition_progress(&sweep->timer));
	scanstage_transition_update(&transition, progress * sweep->ms);
	return transition;
}

void sweep_write(const struct sweep *sweep, const struct scanstage_buffer *to)
{
	struct scanstage_transition transition = eased(sweep);
	if (sweep->before && sweep->after)
		scanstage_transition_write_between(&transition, to, sweep->before, sweep->after);
	else
		scanstage_transition_write(&transition, to,
		                           sweep->before ? sweep->before : sweep->after);
}

void sweep_prefer_bare_cover(struct sweep *sweep)
{
	struct scanstage_buffer *before = sweep->before;
	struct scanstage_buffer *bare = still_create(before->width, before->height, before->format);
	sweep->before = NULL;
	sweep_write(sweep, bare);
	if (still_first_color(bare) == still_first_color(before))
		still_destroy(before);
	else
		sweep->before = before;
	still_destroy(bare);
}
