#include "frame/overlap.h"

#include "base/util.h"

/* One late frame is a hiccup. A second within this many is a heavy scene. */
#define MEMORY 8
/* Each try to do without may cost two frames, so the tries come further and further apart. */
#define FIRST_STINT 120
#define LONGEST_STINT 3600

void overlap_count_frame(struct overlap *overlap, bool was_late)
{
	if (!was_late) {
		overlap->lateness = MAX(overlap->lateness - 1, 0);
		overlap->frames_left = MAX(overlap->frames_left - 1, 0);
		return;
	}
	if (overlap->lateness > 0 && !overlap_is_on(overlap))
		overlap->stint = CLAMP(2 * overlap->stint, FIRST_STINT, LONGEST_STINT);
	if (overlap->lateness > 0 || overlap_is_on(overlap))
		overlap->frames_left = overlap->stint;
	overlap->lateness = MEMORY;
}
