#ifndef MEDIA_HELPER_DEVICES_H
#define MEDIA_HELPER_DEVICES_H

#include <stdbool.h>

/*
 * FFmpeg opens a hardware decoder's devices in mid-stream, and a seccomp filter cannot read paths.
 * So such a decoder's calls to open a file go to its parent, which opens in its stead only video
 * codecs, DMA heaps, and what libudev needs to find them. Likewise, it opens only fonts and the
 * system's lists of them for the decoder of an SVG.
 */

enum device_use {
	USE_CODECS,
	USE_FONTS,
};

/* Whether the machine has a V4L2 codec that this user may open. */
bool devices_have_codec(void);
/* Answers one call that waits on the seccomp listener `calls`. */
void devices_answer(int calls, enum device_use use);

#endif
