#ifndef MEDIA_HELPER_DEVICES_H
#define MEDIA_HELPER_DEVICES_H

#include <stdbool.h>

/*
 * FFmpeg opens a hardware decoder's devices in mid-stream, and a seccomp filter cannot read paths.
 * So such a decoder's calls to open a file go to its parent, which opens in its stead only video
 * codecs, DMA heaps, and what libudev needs to find them.
 */

/* Whether the machine has a V4L2 codec that this user may open. */
bool devices_have_codec(void);
/* Answers one call that waits on the seccomp listener `calls`. */
void devices_answer(int calls);

#endif
