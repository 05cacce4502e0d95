#ifndef MEDIA_FRAME_H
#define MEDIA_FRAME_H

#include "media/protocol.h"

/*
 * Checks and maps a frame that a decoder has sent. If it keeps `descriptor`, that becomes -1.
 * With no `release`, it is copied. On failure, errno is ENOMEM unless the frame is to blame.
 */
struct pixel_buffer *frame_import(const struct reply_frame *reply, int *descriptor,
                                  void (*release)(void *data, uint32_t slot), void *data);

#endif
