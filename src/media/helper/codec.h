#ifndef MEDIA_HELPER_CODEC_H
#define MEDIA_HELPER_CODEC_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdbool.h>

/* Both take timestamps in nanoseconds. */
AVCodecContext *codec_open_software(const AVStream *stream, int cores);
/* NULL if this machine has no decoder for it. One that opens may still fail at its first frame. */
AVCodecContext *codec_open_hardware(const AVStream *stream);

/* Such a decoder may not be able to flush, or to go on once it is drained. */
bool codec_is_stateful_hardware(const AVCodecContext *codec);

#endif
