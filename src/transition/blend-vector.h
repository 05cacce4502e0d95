/*
 * The vector blend, for any instruction set. The file that includes this first defines:
 *
 *   TARGET       the attributes that a function needs to use the instructions
 *   lanes        a vector of uint16_t
 *   scale(v, w)  floor(v * -w / 256) in each lane, taken as signed, for w from 0 to 128
 *
 * The weight is negated because -128, unlike 128, fits in the top byte of a signed lane.
 */
#ifndef TRANSITION_BLEND_VECTOR_H
#define TRANSITION_BLEND_VECTOR_H

#include "transition/blend.h"

/* What to add to `a` to blend the channel of `bits` bits that starts at bit `shift`. */
TARGET SPECIALISED lanes change(lanes a, lanes b, unsigned weight, int shift, int bits)
{
	if (shift + bits == 16) /* the top channel moves down to make room for a sign */
		return scale((a >> shift) - (b >> shift), weight) << shift;
	uint16_t mask = (uint16_t)(((1 << bits) - 1) << shift);
	return scale((a & mask) - (b & mask), weight) & (uint16_t)(0xffff << shift);
}

TARGET SPECIALISED lanes blend_lanes(enum scanstage_format format, lanes a, lanes b, unsigned w)
{
	if (format == SCANSTAGE_FORMAT_RGB565)
		return a + change(a, b, w, 0, 5) + change(a, b, w, 5, 6) + change(a, b, w, 11, 5);
	if (format == SCANSTAGE_FORMAT_RGB332)
		return a + change(a, b, w, 0, 2) + change(a, b, w, 2, 3) + change(a, b, w, 5, 3) +
		       change(a, b, w, 8, 2) + change(a, b, w, 10, 3) + change(a, b, w, 13, 3);
	return a + change(a, b, w, 0, 8) + change(a, b, w, 8, 8);
}

TARGET SPECIALISED void blend_steps(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                                    const uint8_t *b, size_t size, unsigned weight)
{
#pragma GCC unroll 2
	for (size_t i = 0; i < size; i += sizeof(lanes)) {
		lanes from_a, from_b;
		memcpy(&from_a, a + i, sizeof(lanes));
		memcpy(&from_b, b + i, sizeof(lanes));
		lanes result = blend_lanes(format, from_a, from_b, weight);
		memcpy(to + i, &result, sizeof(lanes));
	}
}

/* Blends as many whole vectors as fit in `size` bytes, and returns how many bytes that was. */
TARGET SPECIALISED size_t blend_vectors(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                                        const uint8_t *b, size_t size, unsigned weight)
{
	const uint8_t *major = weight > 128 ? b : a, *minor = weight > 128 ? a : b;
	weight = weight > 128 ? 256 - weight : weight;
	size -= size % sizeof(lanes);
	WITH_FORMAT(blend_steps, format, to, major, minor, size, weight);
	return size;
}

#endif
