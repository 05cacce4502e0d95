#ifndef MEDIA_PICTURE_STREAM_H
#define MEDIA_PICTURE_STREAM_H

#include <stdatomic.h>

#include "base/error.h"
#include "media/protocol.h"

/*
 * The bytes that a picture's decoder sends, which are not checked: see struct picture_info. For a
 * worker thread, since it waits for the helper.
 */
struct picture_stream;

struct picture_stream *picture_stream_open(int file, enum job_type type,
                                           const atomic_bool *cancelled, struct error *error);
/* Ends the decoder. Takes NULL. */
void picture_stream_close(struct picture_stream *stream);

/* All of `size`, or it fails. */
bool picture_stream_read(struct picture_stream *stream, void *to, size_t size, struct error *error);
/* If the decoder has gone, the next read tells. */
void picture_stream_ask(struct picture_stream *stream, struct picture_size size);

#endif
