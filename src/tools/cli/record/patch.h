#ifndef TOOLS_CLI_RECORD_PATCH_H
#define TOOLS_CLI_RECORD_PATCH_H

#include <stdbool.h>

#include "tools/cli/record/quantiser.h"
#include "tools/cli/record/shot.h"

/* The rectangle of a GIF frame, in indices. */
struct patch {
	int x, y, width, height;
	uint32_t colors[256];
	int color_count;
	int transparent; /* the index that leaves a pixel as it is, or -1 */
	/* Two spellings of one picture: transparent wherever it can be, and only where it must. */
	uint8_t *sparse, *dense;
};

/* Turns pictures of one size into patches, each over what those before it have left. */
struct patcher {
	int width, height;
	uint32_t *source; /* the last picture */
	uint32_t *shown;  /* what the patches have made of it */
	uint32_t *wanted;
	struct quantiser *quantiser;
	struct patch patch;
};

void patcher_init(struct patcher *patcher, int width, int height);
void patcher_finish(struct patcher *patcher);

bool patcher_has_seen(const struct patcher *patcher, const struct shot *shot);
/* Leaves the way to `shot` in `patcher->patch`. It is exact if `shot` has 256 colours or fewer. */
void patcher_take(struct patcher *patcher, const struct shot *shot);

#endif
