/* The types that move towards one side: push, melt and blinds. */
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

/* How many slats and columns there are by default. */
#define SLATS 12
#define MELT_COLUMNS 160

/* A melt is timed in ticks. Each column starts within one tick of its neighbour. */
#define MELT_LONGEST_WAIT 15
#define MELT_FALL 28
#define MELT_SPEEDING_UP 8
#define MELT_PERIOD 256 /* columns before the pattern repeats */

struct motion {
	bool vertical;
	int sign;            /* 1 towards the right or down, else -1 */
	int length, breadth; /* of the buffer, along the motion and across it */
	struct scanstage_grid along, across;
};

static struct motion motion_of(const struct blitter *blitter)
{
	const struct scanstage_transition *transition = blitter->transition;
	enum scanstage_side side = transition->side;
	int sign = side == SCANSTAGE_SIDE_RIGHT || side == SCANSTAGE_SIDE_DOWN ? 1 : -1;
	if (side == SCANSTAGE_SIDE_UP || side == SCANSTAGE_SIDE_DOWN)
		return (struct motion){ true,
			                sign,
			                blitter->height,
			                blitter->width,
			                transition->rows,
			                transition->columns };
	return (struct motion){
		false, sign, blitter->width, blitter->height, transition->columns, transition->rows
	};
}

/* A share of the buffer's length in pixels, signed, and short of the end only by whole cells. */
static int travel(const struct motion *motion, int64_t part, int64_t whole)
{
	int distance = (int)(motion->length * part / whole);
	return motion->sign *
	       (part == whole ? distance : distance - distance % motion->along.pitch);
}

/* Paints `begin` up to `end` of a run with the layers moved by so many pixels, old over new. */
static inline void paint_moved(struct blitter *blitter, const struct run *run, int begin, int end,
                               bool vertical, int old_shift, int new_shift)
{
	if (vertical) {
		bool is_old = run->y >= old_shift && run->y < blitter->height + old_shift;
		blitter_move(blitter, run, begin, end, is_old ? LAYER_OLD : LAYER_NEW, 0,
		             is_old ? old_shift : new_shift);
		return;
	}
	int old_end = blitter->width + old_shift;
	blitter_move(blitter, run, begin, old_shift, LAYER_NEW, new_shift, 0);
	blitter_move(blitter, run, old_shift, old_end, LAYER_OLD, old_shift, 0);
	blitter_move(blitter, run, old_end, end, LAYER_NEW, new_shift, 0);
}

void paint_push(struct blitter *blitter)
{
	struct motion motion = motion_of(blitter);
	int old_shift = travel(&motion, blitter->position, TRANSITION_WHOLE);
	int new_shift = old_shift - motion.sign * motion.length;
	blitter_expect_motion(blitter, (blitter->pictures[LAYER_OLD] ? old_shift : new_shift) > 0);
	run_for_each(run, blitter)
		paint_moved(blitter, &run, run.begin, run.end, motion.vertical, old_shift,
		            new_shift);
}

/* How far a column has got after `time`, in 256ths of a tick. It speeds up, then falls evenly. */
static int64_t fallen(int64_t time)
{
	const int64_t ramp = (int64_t)MELT_SPEEDING_UP * TRANSITION_WHOLE;
	return time < ramp ? time * time / (2 * ramp) : time - ramp / 2;
}

static void drop_columns(int shifts[MELT_PERIOD], const struct blitter *blitter,
                         const struct motion *motion)
{
	const int tick = TRANSITION_WHOLE, fall = MELT_FALL * tick;
	int time = (int)blitter->position * (MELT_LONGEST_WAIT + MELT_FALL);
	int wait = MELT_LONGEST_WAIT / 2;
	for (uint32_t i = 0; i < MELT_PERIOD; i++) {
		int step = (int)(pattern_random(blitter->transition->seed, i) % 3) - 1;
		wait = CLAMP(wait + step, 0, MELT_LONGEST_WAIT);
		shifts[i] =
			travel(motion, fallen(CLAMP(time - wait * tick, 0, fall)), fallen(fall));
	}
}

void paint_melt(struct blitter *blitter)
{
	struct motion motion = motion_of(blitter);
	int size = blitter->transition->size;
	struct grid columns =
		grid_of(motion.across,
	                size ? size : MAX(motion.breadth / motion.across.pitch / MELT_COLUMNS, 1));
	int shifts[MELT_PERIOD];
	drop_columns(shifts, blitter, &motion);

	blitter_expect_motion(blitter, motion.sign > 0);
	run_for_each(run, blitter) {
		if (!motion.vertical) {
			int shift = shifts[(uint64_t)grid_index(columns, run.y) % MELT_PERIOD];
			paint_moved(blitter, &run, run.begin, run.end, false, shift, 0);
			continue;
		}
		cell_for_each(column, columns, run.begin, run.end)
			paint_moved(blitter, &run, column.x, column.x + column.count, true,
			            shifts[(uint64_t)column.index % MELT_PERIOD], 0);
	}
}

void paint_blinds(struct blitter *blitter)
{
	struct motion motion = motion_of(blitter);
	int size = blitter->transition->size;
	size = size ? size : MAX(motion.length / motion.along.pitch / SLATS, 2);
	struct grid slats = grid_of(motion.along, size);

	/* Each slat shows one layer up to `split`, and the other after it. */
	int64_t turned = (int64_t)size * blitter->position / TRANSITION_WHOLE * motion.along.pitch;
	int64_t split = motion.sign > 0 ? turned : slats.pitch - turned;
	enum layer first = motion.sign > 0 ? LAYER_NEW : LAYER_OLD;
	enum layer second = motion.sign > 0 ? LAYER_OLD : LAYER_NEW;

	run_for_each(run, blitter) {
		if (motion.vertical) {
			int64_t edge = grid_start(slats, grid_index(slats, run.y)) + split;
			blitter_copy(blitter, &run, run.begin, run.end,
			             run.y < edge ? first : second);
			continue;
		}
		cell_for_each(slat, slats, run.begin, run.end) {
			int end = slat.x + slat.count;
			int edge = (int)CLAMP(grid_start(slats, slat.index) + split, slat.x, end);
			blitter_copy(blitter, &run, slat.x, edge, first);
			blitter_copy(blitter, &run, edge, end, second);
		}
	}
}
