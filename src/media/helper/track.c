#include "media/helper/track.h"

#include <string.h>

#include "media/helper/codec.h"
#include "media/helper/container.h"

#define DEFAULT_INTERVAL (40 * NS_PER_MS)
/* Sound is padded to whole packets, which must not make a loop stall. */
#define LONGER_SOUND (500 * NS_PER_MS)
/* Nor must the silence that an encoder puts first. */
#define EARLIER_SOUND (100 * NS_PER_MS)
/* A seek empties the decoder, so it must save more than a few frames. */
#define LEAST_SEEK (500 * NS_PER_MS)
#define FIRST_RUN_UP (500 * NS_PER_MS)
#define MAX_REORDERED 16
/* A hardware decoder that takes this many packets for one frame is of no use. */
#define MAX_PACKETS_IN_HARDWARE 120
#define UNINDEXED_SEEK (10 * NS_PER_SECOND)

struct tail {
	int64_t video_end, sound_end;
};

static bool is_avi(const struct track *track)
{
	return strcmp(track->input.format->iformat->name, "avi") == 0;
}

/* 0 if the container has none. */
static AVRational frame_rate(const AVStream *stream)
{
	AVRational rate = stream->avg_frame_rate;
	return rate.num > 0 && rate.den > 0 && rate.den / 3600 < rate.num ? rate
	                                                                  : (AVRational){ 0, 1 };
}

static int64_t usual_interval(const AVStream *stream)
{
	AVRational rate = frame_rate(stream);
	return rate.num ? MAX(av_rescale(NS_PER_SECOND, rate.den, rate.num), 1) : DEFAULT_INTERVAL;
}

static void open_codec(struct track *track, bool may_use_hardware)
{
	avcodec_free_context(&track->codec);
	track->codec = may_use_hardware ? codec_open_hardware(track->input.stream) : NULL;
	track->is_hardware = track->codec;
	if (!track->codec)
		track->codec = codec_open_software(track->input.stream, track->cores);
}

static void flush_codec(struct track *track)
{
	if (!codec_is_stateful_hardware(track->codec))
		avcodec_flush_buffers(track->codec);
	else if (track->lap_packets)
		open_codec(track, true);
	track->is_draining = track->has_packet = false;
}

/* Only software makes up for AVI's lack of times, and leaves out what an edit list cuts. */
static bool suits_hardware(const struct track *track)
{
	AVStream *stream = track->input.stream;
	for (int i = 0; i < avformat_index_get_entries_count(stream); i++)
		if (avformat_index_get_entry(stream, i)->flags & AVINDEX_DISCARD_FRAME)
			return false;
	return !is_avi(track);
}

/* Its header may count empty frames, as FFmpeg writes between those that it copies. */
static void measure_avi_interval(struct track *track)
{
	int64_t times[2];
	for (size_t i = 0; i < LENGTH(times); i++)
		times[i] = input_read(&track->input, track->packet) && track->packet->dts != NO_TIME
		                   ? stream_time(track->input.stream, track->packet->dts)
		                   : 0;
	track->interval = CLAMP(times[1] - times[0], track->interval, 2 * track->interval + 1);
	input_seek(&track->input, 0);
}

void track_open(struct track *track, const struct job *job, int cores, bool may_use_hardware)
{
	*track = (struct track){ .timeline = job->timeline,
		                 .cores = cores,
		                 .packet = need(av_packet_alloc()),
		                 .last_time = NO_TIME };
	input_open(&track->input, AVMEDIA_TYPE_VIDEO);
	track->interval = usual_interval(track->input.stream);
	if (is_avi(track))
		measure_avi_interval(track);
	open_codec(track, may_use_hardware && suits_hardware(track));
}

static void begin_lap(struct track *track, int64_t lap, int64_t position)
{
	track->lap = lap;
	track->lap_packets = 0;
	input_seek(&track->input, position > 0 ? track->timeline.origin + position
	                                       : MIN(track->timeline.origin, 0));
}

static int64_t lap_start(const struct track *track)
{
	return track->lap * track->timeline.duration;
}

static void seek_before_target(struct track *track)
{
	int64_t duration = MAX(track->timeline.duration, 1);
	flush_codec(track);
	begin_lap(track, track->target / duration, track->target % duration - track->run_up);
	track->last_time = NO_TIME;
}

void track_seek(struct track *track, int64_t position)
{
	track->target = position;
	/* FFmpeg loses the last frames of H.264 if it begins at an open GOP just before them. */
	int64_t duration = MAX(track->timeline.duration, 1);
	int64_t left = duration - position % duration;
	bool is_h264 = track->codec->codec_id == AV_CODEC_ID_H264;
	track->run_up = is_h264 ? MAX(MAX_REORDERED * track->interval - left, 0) : 0;
	track->bad_packets = 0;
	seek_before_target(track);
}

bool track_should_seek(const struct track *track, int64_t position)
{
	int64_t reached = track->last_time, duration = track->timeline.duration;
	if (position < reached + LEAST_SEEK)
		return false;
	AVStream *stream = track->input.stream;
	int64_t origin = track->timeline.origin, keyframe = position - position % duration;
	const AVIndexEntry *entry = avformat_index_get_entry_from_timestamp(
		stream, stream_timestamp(stream, origin + position % duration),
		AVSEEK_FLAG_BACKWARD);
	if (entry)
		keyframe += MAX(stream_time(stream, entry->timestamp) - origin, 0);
	/* Matroska's index is only read at the first seek. */
	return keyframe > reached + LEAST_SEEK ||
	       (!track->target && position > reached + UNINDEXED_SEEK);
}

void track_give_up_hardware(struct track *track)
{
	open_codec(track, false);
}

static void count_error(struct track *track, int error)
{
	if (track->is_hardware) {
		track_give_up_hardware(track);
		track_seek(track, track->last_time == NO_TIME ? track->target : track->last_time);
	} else if (error == AVERROR(ENOMEM)) {
		fail(FAILURE_MEMORY);
	} else if (++track->bad_packets > MAX_BAD_PACKETS) {
		fail(FAILURE_DAMAGED);
	}
}

static int64_t packet_time(const struct track *track, int64_t timestamp)
{
	return timestamp == NO_TIME
	               ? NO_TIME
	               : stream_time(track->input.stream, timestamp) + lap_start(track);
}

static bool read_packet(struct track *track)
{
	AVPacket *packet = track->packet;
	if (!input_read(&track->input, packet))
		return false;
	packet->pts = packet_time(track, packet->pts);
	packet->dts = packet_time(track, packet->dts);
	packet->duration = 0;
	bool is_late =
		packet->pts != NO_TIME && packet->pts - track->timeline.origin < track->skip_until;
	track->codec->skip_frame =
		is_late && track->skip_until ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
	track->lap_packets++;
	return true;
}

static void feed(struct track *track)
{
	if (track->has_packet || read_packet(track)) {
		int result = avcodec_send_packet(track->codec, track->packet);
		track->has_packet = result == AVERROR(EAGAIN);
		if (result < 0 && !track->has_packet)
			count_error(track, result);
	} else if (codec_is_stateful_hardware(track->codec) && track->timeline.duration &&
	           track->lap_packets) {
		begin_lap(track, track->lap + 1, 0);
	} else {
		avcodec_send_packet(track->codec, NULL);
		track->is_draining = true;
	}
}

/* Returns false once the lap's last frame has been given. */
static bool decode(struct track *track, AVFrame *frame)
{
	for (int packets = 0;; packets++) {
		channel_show_progress();
		int result = avcodec_receive_frame(track->codec, frame);
		if (result >= 0) {
			track->bad_packets = 0;
			return true;
		}
		if (result == AVERROR_EOF || (result == AVERROR(EAGAIN) && track->is_draining))
			return false;
		if (result == AVERROR(EAGAIN) &&
		    !(track->is_hardware && packets > MAX_PACKETS_IN_HARDWARE))
			feed(track);
		else
			count_error(track, result);
	}
}

/* In an AVI, a frame has the time of the packet that brought it out, and the last have none. */
static int64_t position_of(const struct track *track, const AVFrame *frame)
{
	int64_t time = frame->best_effort_timestamp;
	if (!is_avi(track) && frame->pts != NO_TIME)
		time = frame->pts;
	else if (is_avi(track) && time != NO_TIME)
		time -= track->codec->has_b_frames * track->interval;
	if (time != NO_TIME)
		return time - track->timeline.origin;
	if (track->last_time != NO_TIME)
		return MAX(track->last_time + track->interval, lap_start(track));
	return track->run_up < track->target - lap_start(track) ? INT64_MAX : lap_start(track);
}

/* An index can mislead, and frames that follow a keyframe may need some from before it. */
static bool seek_further_back(struct track *track)
{
	if (track->run_up >= track->target % track->timeline.duration)
		return false;
	track->run_up = MAX(2 * track->run_up, FIRST_RUN_UP);
	seek_before_target(track);
	return true;
}

void track_read(struct track *track, AVFrame *frame)
{
	for (int empty_laps = 0; empty_laps < 3;) {
		bool has_frame = decode(track, frame), is_first = track->last_time == NO_TIME;
		int64_t position = has_frame ? position_of(track, frame) : INT64_MAX;
		if (is_first && position > track->target && seek_further_back(track))
			continue;
		if (!has_frame) {
			flush_codec(track);
			begin_lap(track, track->lap + 1, 0);
			empty_laps++;
		} else if (position > track->last_time &&
		           position < lap_start(track) + track->timeline.duration) {
			frame->pts = is_first ? MIN(position, track->target) : position;
			track->last_time = frame->pts;
			return;
		}
	}
	fail(FAILURE_DAMAGED);
}

/* Reads on to the end of the file. */
static struct tail read_tail(struct track *track)
{
	struct input *input = &track->input;
	struct tail tail = { NO_TIME, NO_TIME };
	AVPacket *packet = track->packet;
	while (input_read(input, packet)) {
		const AVStream *stream = input->format->streams[packet->stream_index];
		int64_t start = is_avi(track) || packet->pts == NO_TIME ? packet->dts : packet->pts;
		if (start == NO_TIME || packet->flags & AV_PKT_FLAG_DISCARD)
			continue;
		int64_t end = stream_time(stream, av_sat_add64(start, MAX(packet->duration, 0)));
		if (stream != input->stream) {
			tail.sound_end = MAX(tail.sound_end, end);
			continue;
		}
		if (packet->duration <= 0 || is_avi(track))
			end = stream_time(stream, start) + track->interval;
		tail.video_end = MAX(tail.video_end, end);
	}
	return tail;
}

static void set_sound_discard(struct track *track, enum AVDiscard discard)
{
	AVStream *sound = input_find_stream(&track->input, AVMEDIA_TYPE_AUDIO);
	if (sound)
		sound->discard = discard;
}

/* Reads up to the first packet of video. Returns when the sound began, or NO_TIME if it has not. */
static int64_t read_head(struct track *track)
{
	AVPacket *packet = track->packet;
	int64_t sound_start = NO_TIME;
	while (input_read(&track->input, packet)) {
		const AVStream *stream = track->input.format->streams[packet->stream_index];
		if (stream == track->input.stream)
			return sound_start;
		if (sound_start == NO_TIME && !(packet->flags & AV_PKT_FLAG_DISCARD))
			sound_start = stream_time(stream, packet->pts);
	}
	fail(FAILURE_DAMAGED);
}

static struct tail find_tail(struct track *track)
{
	input_seek(&track->input, MAX_MEDIA_TIME);
	struct tail tail = read_tail(track);
	/* An edit list may have cut the last keyframe off. */
	if (tail.video_end == NO_TIME) {
		begin_lap(track, 0, 0);
		tail = read_tail(track);
	}
	return tail;
}

/* Matroska rounds to milliseconds, which would add up from lap to lap. */
static int64_t round_to_frames(const AVStream *stream, int64_t duration)
{
	AVRational rate = frame_rate(stream);
	if (!rate.num)
		return duration;
	int64_t frames = av_rescale_q(duration, NANOSECONDS, av_inv_q(rate));
	int64_t whole = av_rescale_q(frames, av_inv_q(rate), NANOSECONDS);
	return whole > 0 && llabs(whole - duration) <= 3 * NS_PER_MS / 2 ? whole : duration;
}

/* The demuxers of Matroska and AVI take damage that they cannot get past for the end. */
static bool ends_early(const struct track *track, struct tail tail)
{
	const AVFormatContext *format = track->input.format;
	const AVStream *stream = track->input.stream;
	bool has_others = format->nb_streams > 1u + (tail.sound_end != NO_TIME);
	if (strstr(format->iformat->name, "mov") || has_others || !declared_size(MEDIA_FILE))
		return false;
	int64_t declared = is_avi(track)
	                           ? stream_time(stream, stream->nb_frames)
	                           : CLAMP(format->duration, 0, INT64_MAX / NS_PER_US) * NS_PER_US;
	return MAX(tail.video_end, tail.sound_end) + LONGER_SOUND / 2 < declared / 5 * 4;
}

void track_probe(struct track *track, AVFrame *frame)
{
	set_sound_discard(track, AVDISCARD_DEFAULT);
	int64_t sound_start = read_head(track);
	int64_t first_dts = stream_time(track->input.stream, track->packet->dts);
	struct tail tail = find_tail(track);
	set_sound_discard(track, AVDISCARD_ALL);
	begin_lap(track, 0, 0);
	if (!decode(track, frame) && track->is_hardware) {
		count_error(track, AVERROR_EOF);
		decode(track, frame);
	}
	if (!frame->buf[0] || tail.video_end == NO_TIME || ends_early(track, tail))
		fail(FAILURE_DAMAGED);

	int64_t origin = position_of(track, frame);
	int64_t start = is_avi(track) && first_dts != NO_TIME ? first_dts : origin;
	if (sound_start != NO_TIME && sound_start < start - EARLIER_SOUND)
		origin = start = sound_start;
	int64_t duration = round_to_frames(track->input.stream, tail.video_end - start);
	if (tail.sound_end > tail.video_end + LONGER_SOUND)
		duration = tail.sound_end - start;
	if (duration < MIN_MEDIA_DURATION || duration > MAX_MEDIA_DURATION)
		fail(duration > MAX_MEDIA_DURATION ? FAILURE_TOO_LONG : FAILURE_DAMAGED);
	track->timeline = (struct timeline){ origin, duration };
	track->last_time = frame->pts = 0;
}
