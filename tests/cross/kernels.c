/*
 * Runs every kernel test on every CPU tier that this build has. It needs only libc, so that it can
 * be cross-compiled, and prints one PASS, FAIL or SKIP line for each.
 */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"
#include "pixel/cpu.h"

static const struct {
	const char *name;
	bool (*run)(void);
} tests[] = {
	{ "vectors", test_vectors },
	{ "every_fade_value", test_every_fade_value },
	{ "fades_between_guards", test_fades_between_guards },
	{ "irises_between_guards", test_irises_between_guards },
	{ "wipes_between_guards", test_wipes_between_guards },
};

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
	scanstage_transition_update(&transition, frame->position);
	return transition;
}

int main(void)
{
	int status = EXIT_SUCCESS;
	for (size_t tier = 0; tier < LENGTH(tiers); tier++) {
		bool supported = cpu_tier_use(tiers[tier]);
		for (size_t test = 0; test < LENGTH(tests); test++) {
			const char *result = supported ? "PASS" : "SKIP";
			if (supported && !tests[test].run()) {
				result = "FAIL";
				status = EXIT_FAILURE;
			}
			printf("%s: %s/%s\n", result, cpu_tier_name(tiers[tier]), tests[test].name);
			fflush(stdout); /* a guard page ends the program without warning */
		}
	}
	return status;
}
