#ifndef SOUND_STREAM_H
#define SOUND_STREAM_H

#include "sound/samples.h"

/* A window that moves forward over what a decoder gives, lap after lap. It never waits. */
struct stream;

#define STREAM_WINDOW 8192

/* `media` is not kept. */
struct stream *stream_open(struct media *media, int64_t position, struct error *error);
/* Takes NULL. */
void stream_close(struct stream *stream);

/* Whether to read on to `position`, or else to open another there. */
bool stream_leads_to(const struct stream *stream, int64_t position);
/* Lends up to STREAM_WINDOW frames from `position`, which it must lead to. */
enum stream_answer stream_get(struct stream *stream, int64_t position, int count,
                              const int16_t **samples, struct error *error);

#endif
