#include "frame/sweep.h"

#include "base/ease.h"
#include "frame/layout.h"

void sweep_finish(struct sweep *sweep)
{
	still_destroy(sweep->before);
	still_destroy(sweep->after);
	still_destroy(sweep->mask);
	*sweep = (struct sweep){ 0 };
}

void sweep_start(struct sweep *sweep, const struct transition_options *options,
                 enum scanstage_direction direction, double ms, int quarter_turns)
{
	transition_start(&sweep->timer, options, direction, ms, quarter_turns);
	sweep->at_start = sweep->timer;
	scanstage_transition_set_sub_step(&sweep->at_start, 0);
	sweep->direction = direction;
	sweep->ms = ms;
	sweep->easing = options->ease;
}

void sweep_place(struct sweep *sweep, const struct transition_options *options,
                 const struct affine *placement, double pixel_aspect)
{
	struct affine in_buffer = layout_in_buffer(*placement, sweep->scanout);
	struct scanstage_transition *timers[] = { &sweep->timer, &sweep->at_start };
	for (size_t i = 0; i < LENGTH(timers); i++) {
		transition_place(timers[i], options, sweep->direction, &in_buffer);
		scanstage_transition_set_pixel_aspect(timers[i], pixel_aspect);
		if (sweep->mask)
			scanstage_transition_set_mask(timers[i], &sweep->mask->buffer);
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

void sweep_move(struct sweep *sweep, struct scanout scanout, bool stretches)
{
	sweep->scanout = scanout;
	move_still(&sweep->before, scanout, stretches);
	move_still(&sweep->after, scanout, stretches);
	move_still(&sweep->mask, scanout, true);
}

void sweep_take(struct sweep *sweep, struct still **still, struct still **picture)
{
	struct still *taken = *picture;
	if (scanout_equal(still_scanout(taken), sweep->scanout)) {
		*picture = *still;
		*still = taken;
	} else {
		still_copy(still_reserve(still, sweep->scanout, taken->buffer.format), taken);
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
		scanstage_transition_write_between(&transition, to, &sweep->before->buffer,
		                                   &sweep->after->buffer);
	else
		scanstage_transition_write(&transition, to,
		                           &(sweep->before ? sweep->before : sweep->after)->buffer);
}

void sweep_prefer_bare_cover(struct sweep *sweep)
{
	struct still *before = sweep->before;
	struct still *bare = still_create(sweep->scanout, before->buffer.format);
	sweep->before = NULL;
	sweep_write(sweep, &bare->buffer);
	if (still_first_color(bare) == still_first_color(before))
		still_destroy(before);
	else
		sweep->before = before;
	still_destroy(bare);
}
