#ifndef TRANSITION_PATTERN_H
#define TRANSITION_PATTERN_H

#include <stdbool.h>
#include <stdint.h>

/* Whether an 8x8 ordered dither shows the new layer in a cell, at a weight from 0 to 256. */
static inline bool pattern_dither(int64_t column, int64_t row, unsigned weight)
{
	static const uint8_t bayer[8][8] = {
		{ 0, 32, 8, 40, 2, 34, 10, 42 },  { 48, 16, 56, 24, 50, 18, 58, 26 },
		{ 12, 44, 4, 36, 14, 46, 6, 38 }, { 60, 28, 52, 20, 62, 30, 54, 22 },
		{ 3, 35, 11, 43, 1, 33, 9, 41 },  { 51, 19, 59, 27, 49, 17, 57, 25 },
		{ 15, 47, 7, 39, 13, 45, 5, 37 }, { 63, 31, 55, 23, 61, 29, 53, 21 },
	};
	return bayer[row & 7][column & 7] * 4U + 2 <= weight;
}

/* The `n`th random number of a seed. */
static inline uint32_t pattern_random(uint32_t seed, uint32_t n)
{
	const uint32_t golden = 0x9e3779b1; /* odd, and near 2^32 over the golden ratio */
	uint32_t bits = (seed + 1) * golden + n;
	for (int round = 0; round < 3; round++)
		bits = (bits ^ bits >> 15) * golden;
	return bits ^ bits >> 16;
}

#endif
