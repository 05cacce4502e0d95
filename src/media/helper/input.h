#ifndef MEDIA_HELPER_INPUT_H
#define MEDIA_HELPER_INPUT_H

#include <libavformat/avformat.h>

#include "media/helper/channel.h"

#define NANOSECONDS ((AVRational){ 1, NS_PER_SECOND })
#define NO_TIME AV_NOPTS_VALUE
/* More bad packets than this in a row, and the file is damaged. */
#define MAX_BAD_PACKETS 10

/* One stream of MEDIA_FILE. */
struct input {
	AVFormatContext *format;
	AVStream *stream;
	int64_t offset;
};

void input_open(struct input *input, enum AVMediaType type);
void input_close(struct input *input);
/* The stream of that type to play, or NULL. */
AVStream *input_find_stream(const struct input *input, enum AVMediaType type);

/* The next packet of any stream that is not discarded. False at the end. */
bool input_read(struct input *input, AVPacket *packet);
/* To a keyframe at or before `time`, or else to the first. */
void input_seek(struct input *input, int64_t time);

/* In nanoseconds, within MAX_MEDIA_TIME. NO_TIME stays. */
int64_t stream_time(const AVStream *stream, int64_t timestamp);
int64_t stream_timestamp(const AVStream *stream, int64_t time);

#endif
