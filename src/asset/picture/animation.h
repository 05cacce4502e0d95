/* What GIFs and animated PNG and WebP pictures share. */
#ifndef ASSET_PICTURE_ANIMATION_H
#define ASSET_PICTURE_ANIMATION_H

#include "asset/picture/picture.h"

#define MAX_ANIMATION_FRAMES 10000
#define MAX_ANIMATION_AREA (4096 * 4096)
#define MAX_ANIMATION_TOTAL 1000000000

/* Puts the counts in a header that has its size, if they are within the limits. */
static inline bool animation_describe(struct picture_header *header, uint32_t frames,
                                      uint32_t plays, struct error *error)
{
	uint64_t area = (uint64_t)header->width * header->height;
	if (frames > MAX_ANIMATION_FRAMES || area > (uint64_t)MAX_ANIMATION_AREA ||
	    area * frames > MAX_ANIMATION_TOTAL)
		return error_set(
			error,
			"%u frames of %ux%u are too much: an animation has up to %d frames, "
			"an area of 4096x4096, and %d million pixels in all",
			frames, header->width, header->height, MAX_ANIMATION_FRAMES,
			MAX_ANIMATION_TOTAL / 1000000);
	header->frames = (int)frames;
	header->plays = (int)MIN(plays, UINT16_MAX);
	return true;
}

/* Files made with a delay of 10 ms or less count on browsers to slow them. */
static inline int64_t animation_delay(int64_t stated)
{
	return stated > 10 * NS_PER_MS ? stated : 100 * NS_PER_MS;
}

#endif
