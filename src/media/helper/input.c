#include "media/helper/input.h"

#include "media/helper/container.h"

#define BUFFER_SIZE (32 << 10)
/* None of these names other files, except for MOV's data references, which are off by default. */
#define VIDEO_DEMUXERS "mov,matroska,avi"
#define SOUND_DEMUXERS VIDEO_DEMUXERS ",wav,ogg,mp3,flac"

/* With pread, since other processes share the descriptor's offset. */
static int read_file(void *data, uint8_t *buffer, int size)
{
	struct input *input = data;
	channel_show_progress();
	if (input->offset >= media_file_size)
		return AVERROR_EOF;
	ssize_t count = pread(MEDIA_FILE, buffer, (size_t)size, input->offset);
	if (count <= 0)
		fail(count < 0 ? FAILURE_UNREADABLE : FAILURE_TRUNCATED);
	input->offset += count;
	return (int)count;
}

static int64_t seek_file(void *data, int64_t offset, int whence)
{
	struct input *input = data;
	if (whence == AVSEEK_SIZE)
		return media_file_size;
	if (whence != SEEK_SET || offset < 0)
		return AVERROR(EINVAL);
	return input->offset = offset;
}

static int refuse_file(AVFormatContext *format, AVIOContext **file, const char *url, int flags,
                       AVDictionary **options)
{
	return AVERROR(EPERM);
}

AVStream *input_find_stream(const struct input *input, enum AVMediaType type)
{
	AVStream *found = NULL;
	for (unsigned i = 0; i < input->format->nb_streams; i++) {
		AVStream *stream = input->format->streams[i];
		if (stream->codecpar->codec_type != type ||
		    stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
			continue;
		if (stream->disposition & AV_DISPOSITION_DEFAULT)
			return stream;
		found = found ? found : stream;
	}
	return found;
}

/* Without avformat_find_stream_info, which would decode the first frames once more. */
void input_open(struct input *input, enum AVMediaType type)
{
	bool is_video = type == AVMEDIA_TYPE_VIDEO;
	if (is_video && declared_size(MEDIA_FILE) > (uint64_t)media_file_size)
		fail(FAILURE_TRUNCATED);

	AVFormatContext *format = need(avformat_alloc_context());
	*input = (struct input){ .format = format };
	format->pb = need(avio_alloc_context(need(av_malloc(BUFFER_SIZE)), BUFFER_SIZE, 0, input,
	                                     read_file, NULL, seek_file));
	format->io_open = refuse_file;
	/* A WAV is searched for hidden DTS, by default for longer than it takes to decode it. */
	if (!is_video)
		format->max_probe_packets = 6;
	format->format_whitelist = need(av_strdup(is_video ? VIDEO_DEMUXERS : SOUND_DEMUXERS));
	if (avformat_open_input(&input->format, "", NULL, NULL) < 0)
		fail(is_video ? FAILURE_NOT_VIDEO : FAILURE_NOT_SOUND);

	input->stream = input_find_stream(input, type);
	if (!input->stream)
		fail(is_video ? FAILURE_NO_PICTURE : FAILURE_NO_SOUND);
	for (unsigned i = 0; i < format->nb_streams; i++)
		if (format->streams[i] != input->stream)
			format->streams[i]->discard = AVDISCARD_ALL;
}

void input_close(struct input *input)
{
	AVIOContext *file = input->format->pb;
	avformat_close_input(&input->format);
	av_free(file->buffer);
	avio_context_free(&file);
}

bool input_read(struct input *input, AVPacket *packet)
{
	for (int errors = 0; errors <= MAX_BAD_PACKETS;) {
		av_packet_unref(packet);
		int result = av_read_frame(input->format, packet);
		if (result >= 0 && packet->size > 0 &&
		    input->format->streams[packet->stream_index]->discard != AVDISCARD_ALL)
			return true;
		if (result == AVERROR_EOF || (result < 0 && avio_feof(input->format->pb)))
			return false;
		errors += result < 0;
	}
	fail(FAILURE_DAMAGED);
}

void input_seek(struct input *input, int64_t time)
{
	int index = input->stream->index;
	int64_t timestamp = stream_timestamp(input->stream, time);
	if (av_seek_frame(input->format, index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0 ||
	    av_seek_frame(input->format, index, timestamp, 0) >= 0)
		return;
	enum AVMediaType type = input->stream->codecpar->codec_type;
	input_close(input);
	input_open(input, type);
}

int64_t stream_time(const AVStream *stream, int64_t timestamp)
{
	if (timestamp == NO_TIME)
		return timestamp;
	int64_t time = av_rescale_q(timestamp, stream->time_base, NANOSECONDS);
	return CLAMP(time, -MAX_MEDIA_TIME / 2, MAX_MEDIA_TIME / 2);
}

int64_t stream_timestamp(const AVStream *stream, int64_t time)
{
	return av_rescale_q_rnd(time, NANOSECONDS, stream->time_base, AV_ROUND_DOWN);
}
