#ifndef SOUND_SAMPLES_H
#define SOUND_SAMPLES_H

#include "media/media.h"

/* In this folder, times and positions count frames: one sample for each channel. */

#define FRAME_SIZE (SOUND_CHANNELS * sizeof(int16_t))
#define FRAMES_PER_MS INT64_C(48)
#define END_OF_TIME INT64_MAX

_Static_assert(1000 * FRAMES_PER_MS == SOUND_RATE, "they must agree");

/* A decoder that gives nothing for so long has hung. */
#define DECODER_PATIENCE_SECONDS 10

/* What ASSET_SOUND gives. */
struct sound_file {
	struct resource resource;
	int64_t frames;
	struct media *media; /* of a long one, which is decoded as it plays */
	int16_t samples[];   /* of a short one */
};

static inline int64_t frames_from_ns(int64_t ns)
{
	return ns / NS_PER_MS * FRAMES_PER_MS +
	       (ns % NS_PER_MS * FRAMES_PER_MS + NS_PER_MS / 2) / NS_PER_MS;
}

static inline int64_t frames_to_ns(int64_t frames)
{
	return frames / FRAMES_PER_MS * NS_PER_MS +
	       (frames % FRAMES_PER_MS * NS_PER_MS + FRAMES_PER_MS - 1) / FRAMES_PER_MS;
}

#endif
