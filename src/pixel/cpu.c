#include "pixel/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

#define UNDECIDED CPU_TIER_COUNT

static atomic_int current = UNDECIDED;

const char *cpu_tier_name(enum cpu_tier tier)
{
	static const char *const names[CPU_TIER_COUNT] = {
		[CPU_TIER_C] = "c",
		[CPU_TIER_SSE2] = "sse2",
		[CPU_TIER_AVX2] = "avx2",
		[CPU_TIER_NEON] = "neon",
	};
	return names[tier];
}

bool cpu_supports(enum cpu_tier tier)
{
#if CPU_BUILDS_X86
	if (tier == CPU_TIER_SSE2)
		return __builtin_cpu_supports("sse2");
	if (tier == CPU_TIER_AVX2)
		return __builtin_cpu_supports("avx2");
#elif CPU_BUILDS_NEON && defined(__aarch64__)
	if (tier == CPU_TIER_NEON)
		return true;
#elif CPU_BUILDS_NEON
	if (tier == CPU_TIER_NEON)
		return getauxval(AT_HWCAP) & HWCAP_ARM_NEON;
#endif
	return tier == CPU_TIER_C;
}

enum cpu_tier cpu_tier_choose(const char *name)
{
	enum cpu_tier fastest = CPU_TIER_C;
	for (enum cpu_tier tier = CPU_TIER_C; tier < CPU_TIER_COUNT; tier++) {
		if (!cpu_supports(tier))
			continue;
		if (name && strcasecmp(name, cpu_tier_name(tier)) == 0)
			return tier;
		fastest = tier;
	}
	return fastest;
}

enum cpu_tier cpu_tier_current(void)
{
	/* Threads that race here reach the same answer. */
	if (current == UNDECIDED)
		current = (int)cpu_tier_choose(getenv("SCANSTAGE_CPU"));
	return (enum cpu_tier)current;
}

bool cpu_tier_use(enum cpu_tier tier)
{
	if (!cpu_supports(tier))
		return false;
	current = (int)tier;
	return true;
}
