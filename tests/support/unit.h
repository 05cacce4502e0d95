#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>
#include <stdint.h>

/* Each test program defines this, and main.c runs what it adds. */
void unit_add_tests(TCase *tests);

/* A seeded generator (SplitMix64), so that a property test fails the same way everywhere. */
static inline uint64_t unit_random(uint64_t *seed)
{
	uint64_t bits = *seed += 0x9e3779b97f4a7c15;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

static inline double unit_random_between(uint64_t *seed, double low, double high)
{
	return low + (high - low) * (double)(unit_random(seed) >> 11) * 0x1p-53;
}

#endif
