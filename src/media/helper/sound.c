#include "media/helper/sound.h"

#include <libavcodec/avcodec.h>
#include <libswresample/swresample.h>

#include "media/helper/input.h"
#include "media/media.h"

#define SAMPLE_SIZE (SOUND_CHANNELS * sizeof(int16_t))
/* Decoders need some packets to settle after a seek. */
#define RUN_UP (500 * NS_PER_MS)
/* Samples run on from frame to frame, unless the timestamps differ from that by more. */
#define MAX_DRIFT (20 * NS_PER_MS)

struct source {
	struct input input;
	AVCodecContext *codec;
	AVPacket *packet;
	AVFrame *frame;
	int64_t start, end; /* of the frame, among the file's timestamps */
};

/* Counts are of samples at SOUND_RATE, from the start of the first lap. */
struct sink {
	SwrContext *resampler; /* NULL between runs of samples */
	AVFrame *converted;
	int64_t next; /* where the resampler's next sample belongs */
	int64_t written, lap_end;
};

/* A new decoder for each lap, since only that drops an encoder's padding as the first did. */
static void source_open(struct source *source, int64_t time)
{
	*source = (struct source){ .packet = need(av_packet_alloc()),
		                   .frame = need(av_frame_alloc()),
		                   .end = NO_TIME };
	input_open(&source->input, AVMEDIA_TYPE_AUDIO);
	if (time != NO_TIME)
		input_seek(&source->input, time);
	/* WAV names its codec only once a packet has been read. */
	input_read(&source->input, source->packet);
	const AVStream *stream = source->input.stream;
	const AVCodec *decoder = avcodec_find_decoder(stream->codecpar->codec_id);
	if (!decoder)
		fail(FAILURE_CODEC);
	source->codec = need(avcodec_alloc_context3(decoder));
	source->codec->pkt_timebase = stream->time_base;
	if (avcodec_parameters_to_context(source->codec, stream->codecpar) < 0 ||
	    avcodec_open2(source->codec, decoder, NULL) < 0)
		fail(FAILURE_DAMAGED);
}

static void source_close(struct source *source)
{
	avcodec_free_context(&source->codec);
	av_packet_free(&source->packet);
	av_frame_free(&source->frame);
	input_close(&source->input);
}

/* Bad packets are left out. Returns false at the end. */
static bool source_read(struct source *source)
{
	AVFrame *frame = source->frame;
	int result;
	while ((result = avcodec_receive_frame(source->codec, frame)) < 0 ||
	       frame->sample_rate <= 0) {
		bool has_packet =
			source->packet->size || input_read(&source->input, source->packet);
		if (result == AVERROR_EOF ||
		    avcodec_send_packet(source->codec, has_packet ? source->packet : NULL) ==
		            AVERROR_EOF)
			return false;
		av_packet_unref(source->packet);
	}
	int64_t time = stream_time(source->input.stream, frame->pts);
	source->start = time != NO_TIME ? time : source->end != NO_TIME ? source->end : 0;
	source->end =
		source->start + av_rescale(frame->nb_samples, NS_PER_SECOND, frame->sample_rate);
	return true;
}

/* A decoder's own count is the only one that takes each format's padding into account. */
static int64_t find_end(int64_t from)
{
	struct source source;
	source_open(&source, from);
	while (source_read(&source))
		continue;
	source_close(&source);
	return source.end;
}

void sound_probe(void)
{
	struct source source;
	source_open(&source, NO_TIME);
	if (!source_read(&source))
		fail(FAILURE_DAMAGED);
	const AVStream *stream = source.input.stream;
	int64_t origin = source.start, end = NO_TIME;
	/* The header's length, or a guess from the bit rate, only says where to begin. */
	int64_t length = stream_time(stream, stream->duration), bits = source.codec->bit_rate;
	if (length == NO_TIME && bits > 0)
		length = MIN(av_rescale(media_file_size, 8 * NS_PER_SECOND, bits),
		             MAX_MEDIA_DURATION);
	for (int64_t back = 2 * RUN_UP; end == NO_TIME && back < length; back *= 4)
		end = find_end(origin + length - back);
	if (end == NO_TIME)
		end = find_end(NO_TIME);

	struct reply reply = { .type = REPLY_INFO };
	reply.info.timeline = (struct timeline){ origin, MAX(end - origin, MIN_MEDIA_DURATION) };
	reply.info.has_sound = true;
	if (reply.info.timeline.duration > MAX_MEDIA_DURATION)
		fail(FAILURE_TOO_LONG);
	channel_send(&reply, -1);
}

static int64_t to_samples(int64_t time)
{
	return av_rescale(time, SOUND_RATE, NS_PER_SECOND);
}

/* In pieces that a pipe takes whole, so that a reader never gets half a sample. */
static void write_samples(struct sink *sink, const uint8_t *samples, int64_t until)
{
	static const uint8_t silence[PIPE_BUF];
	while (sink->written < MIN(until, sink->lap_end)) {
		int64_t count =
			MIN(MIN(until, sink->lap_end) - sink->written, PIPE_BUF / (int)SAMPLE_SIZE);
		size_t size = (size_t)count * SAMPLE_SIZE;
		if (write(CHANNEL, samples ? samples : silence, size) != (ssize_t)size)
			_exit(EXIT_SUCCESS);
		sink->written += count;
		samples = samples ? samples + size : NULL;
	}
}

/* NULL flushes the resampler. Returns false if the frame's format is not the resampler's. */
static bool convert(struct sink *sink, const AVFrame *frame)
{
	AVFrame *out = sink->converted;
	av_frame_unref(out);
	out->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
	out->sample_rate = SOUND_RATE;
	out->format = AV_SAMPLE_FMT_S16;
	if (swr_convert_frame(sink->resampler, out, frame) < 0)
		return false;
	write_samples(sink, NULL, sink->next);
	int64_t past = CLAMP(sink->written - sink->next, 0, out->nb_samples);
	sink->next += out->nb_samples;
	if (out->nb_samples)
		write_samples(sink, out->data[0] + (size_t)past * SAMPLE_SIZE, sink->next);
	return true;
}

static void end_run(struct sink *sink)
{
	if (sink->resampler)
		convert(sink, NULL);
	swr_free(&sink->resampler);
}

static void begin_run(struct sink *sink, AVFrame *frame, int64_t position)
{
	end_run(sink);
	/* Not the default for mono, which is 3 dB lower. */
	static const double both_sides[] = { 1, 1 };
	if (swr_alloc_set_opts2(&sink->resampler, &(AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO,
	                        AV_SAMPLE_FMT_S16, SOUND_RATE, &frame->ch_layout, frame->format,
	                        frame->sample_rate, 0, NULL) < 0 ||
	    (frame->ch_layout.nb_channels == 1 &&
	     swr_set_matrix(sink->resampler, both_sides, 1) < 0) ||
	    swr_init(sink->resampler) < 0)
		fail(FAILURE_CODEC);
	sink->next = to_samples(position);
}

static void play_lap(struct sink *sink, const struct timeline *timeline, int64_t lap_start,
                     int64_t from)
{
	struct source source;
	source_open(&source, from > RUN_UP ? timeline->origin + from - RUN_UP : NO_TIME);
	sink->lap_end = to_samples(lap_start + timeline->duration);
	int64_t expected = 0;
	while (sink->written < sink->lap_end && source_read(&source)) {
		AVFrame *frame = source.frame;
		if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
			av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
		int64_t position = lap_start + source.start - timeline->origin;
		if (!sink->resampler || llabs(position - expected) > MAX_DRIFT ||
		    !convert(sink, frame)) {
			begin_run(sink, frame, expected = position);
			convert(sink, frame);
		}
		expected += source.end - source.start;
	}
	end_run(sink);
	write_samples(sink, NULL, sink->lap_end);
	source_close(&source);
}

void sound_run(const struct job *job)
{
	int64_t duration = job->timeline.duration, from = job->position % duration;
	struct sink sink = { .converted = need(av_frame_alloc()),
		             .written = to_samples(job->position) };
	int64_t lap_start = job->position - from;
	play_lap(&sink, &job->timeline, lap_start, from);
	while (job->loops)
		play_lap(&sink, &job->timeline, lap_start += duration, 0);
}
