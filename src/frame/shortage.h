#ifndef FRAME_SHORTAGE_H
#define FRAME_SHORTAGE_H

#include "base/table.h"
#include "draw/list.h"

/* What frames have lacked since one was last whole, so that each is told of once. */
struct shortage {
	shortfall_array known; /* owns its paths */
	struct table coarse, left_out;
	size_t taken;
};

/* After each frame. It logs what is new. */
void shortage_update(struct shortage *shortage, const char *output, const shortfall_array *lacking);
/* Lends the next that clients have not been told of, or gives NULL. */
const struct shortfall *shortage_take(struct shortage *shortage);
/* Leaves it as it was when zeroed. */
void shortage_finish(struct shortage *shortage);

#endif
