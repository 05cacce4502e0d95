#ifndef MEDIA_HELPER_EXPORT_H
#define MEDIA_HELPER_EXPORT_H

#include <libavformat/avformat.h>

#include "media/protocol.h"

/* Where a frame lies while the daemon has it. Empty when zeroed. */
struct slot {
	uint8_t *data; /* shared memory, which serves for frame after frame */
	size_t size;
	int memory;
	AVFrame *held; /* a hardware decoder's, whose dma-buf was sent in its place */
};

/* Says which way up the stream's frames are, and how large they are then. */
void export_describe(AVFormatContext *format, AVStream *stream, AVFrame *frame,
                     struct reply_info *info, struct reply_frame *reply);
/*
 * Puts a frame in the slot, and its layout and colours in `reply`. Lends the descriptor to send, or
 * returns -1 if a hardware decoder's frame cannot be read.
 */
int export_frame(struct slot *slot, const AVFrame *frame, struct reply_frame *reply);

/* The daemon is done with its frame. */
void slot_release(struct slot *slot);
void slot_finish(struct slot *slot);

#endif
