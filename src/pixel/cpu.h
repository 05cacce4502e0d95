#ifndef PIXEL_CPU_H
#define PIXEL_CPU_H

#include <stdbool.h>

#if defined(__x86_64__) || defined(__i386__)
#define CPU_BUILDS_X86 1
#else
#define CPU_BUILDS_X86 0
#endif

/* On 32-bit ARM, only GCC can turn NEON on for one file of a build that lacks it. */
#if defined(__ARM_BIG_ENDIAN)
#define CPU_BUILDS_NEON 0
#elif defined(__ARM_NEON) || (defined(__arm__) && defined(__ARM_FP) && !defined(__clang__))
#define CPU_BUILDS_NEON 1
#else
#define CPU_BUILDS_NEON 0
#endif

/* Of the tiers that one CPU supports, a later one is faster. All give the same pixels. */
enum cpu_tier {
	CPU_TIER_C,
	CPU_TIER_SSE2,
	CPU_TIER_AVX2,
	CPU_TIER_NEON,
	CPU_TIER_COUNT,
};

/* "c", "sse2", "avx2" or "neon". */
const char *cpu_tier_name(enum cpu_tier tier);

bool cpu_supports(enum cpu_tier tier);

/* The tier called `name`, in any letter case, if this CPU has it. Otherwise the fastest it has. */
enum cpu_tier cpu_tier_choose(const char *name);

/* The tier that kernels use: chosen once, by $SCANSTAGE_CPU. Safe from any thread. */
enum cpu_tier cpu_tier_current(void);

/* Switches tier, for comparing them. Returns false if this CPU lacks it. */
bool cpu_tier_use(enum cpu_tier tier);

#endif
