/*
 * Runs every kernel test on every CPU tier that this build has. It needs only libc, so that it can
 * be cross-compiled, and prints one PASS, FAIL or SKIP line for each.
 */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"
#include "pixel/cpu.h"

static const char *const type_names[] = { "fade",   "iris", "wipe",   "crossfade", "push",
	                                  "mosaic", "melt", "fizzle", "blinds",    "mask" };

static const enum cpu_tier tiers[] = {
	CPU_TIER_C,
#if CPU_BUILDS_X86
	CPU_TIER_SSE2,
	CPU_TIER_AVX2,
#elif CPU_BUILDS_NEON
	CPU_TIER_NEON,
#endif
};

struct scanstage_transition frame_transition(const struct frame *frame)
{
	struct scanstage_transition transition;
	scanstage_transition_init(&transition, frame->type, frame->direction, 256);
	scanstage_transition_set_center(&transition, frame->center_x, frame->center_y);
	scanstage_transition_set_wipe(&transition, frame->wipe);
	scanstage_transition_set_color(&transition, frame->color);
	scanstage_transition_set_side(&transition, frame->side);
	scanstage_transition_set_cell(&transition, frame->cell_x, frame->cell_y, frame->cell_width,
	                              frame->cell_height);
	scanstage_transition_set_size(&transition, frame->size);
	scanstage_transition_set_mask(&transition, frame->mask);
	scanstage_transition_set_softness(&transition, frame->softness / 256.0);
	scanstage_transition_update(&transition, frame->position);
	return transition;
}

/* Returns false only for a failure. */
static bool report(enum cpu_tier tier, const char *name, const char *suffix, bool passed)
{
	const char *result = passed ? "PASS" : "FAIL";
	printf("%s: %s/%s%s\n", cpu_supports(tier) ? result : "SKIP", cpu_tier_name(tier), name,
	       suffix);
	fflush(stdout); /* a guard page ends the program without warning */
	return passed;
}

int main(void)
{
	bool passed = true;
	for (const enum cpu_tier *tier = tiers; tier < tiers + LENGTH(tiers); tier++) {
		bool skip = !cpu_tier_use(*tier);
		passed &= report(*tier, "vectors", "", skip || test_vectors());
		passed &= report(*tier, "every_blend_value", "", skip || test_every_blend_value());
		for (size_t type = 0; type < LENGTH(type_names); type++)
			passed &= report(*tier, type_names[type], "_between_guards",
			                 skip || test_between_guards(type));
	}
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
