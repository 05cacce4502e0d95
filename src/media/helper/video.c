/* Sends the frames that the daemon's commands ask for, as far ahead as it has slots. */
#include "media/helper/video.h"

#include <errno.h>
#include <strings.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "media/helper/export.h"
#include "media/helper/track.h"
#include "media/media.h"

#define ALL_SLOTS ((1u << FRAME_SLOTS) - 1)
/* The position has moved on this often with no frame in time: the decoder lags. */
#define LAGGING 3
/* While it lags, it sends a late frame this often, so that the picture still moves. */
#define LATE_PERIOD (30 * NS_PER_MS)

struct video {
	struct track track;
	/* A frame ends where the next begins, so one more is always decoded. */
	AVFrame *frame, *next;
	struct reply_frame orientation;

	struct slot slots[FRAME_SLOTS];
	uint32_t free_slots;

	uint32_t seeks;
	int64_t position;
	int64_t jumped_to; /* nothing before it may show */
	int misses;
	int64_t last_sent;
	bool may_seek; /* not twice for one frame, or a slow decoder would do nothing else */
};

static void read_next(struct video *video)
{
	track_read(&video->track, video->next);
	/* Hardware that fails starts again in software, from a keyframe. */
	while (video->next->pts <= video->frame->pts)
		track_read(&video->track, video->next);
}

static void advance(struct video *video)
{
	SWAP(video->frame, video->next);
	read_next(video);
}

static void seek(struct video *video, int64_t position)
{
	av_frame_unref(video->frame);
	av_frame_unref(video->next);
	video->track.skip_until = 0;
	track_seek(&video->track, position);
	track_read(&video->track, video->next);
	advance(video);
	video->may_seek = false;
}

/* Returns whether the position has jumped. */
static bool take_commands(struct video *video)
{
	uint32_t seeks = video->seeks;
	for (;;) {
		struct command command;
		ssize_t size = packet_receive(CHANNEL, &command, sizeof(command), NULL, 0,
		                              video->free_slots ? MSG_DONTWAIT : 0);
		if (size < 0 && errno == EAGAIN)
			return video->seeks != seeks;
		if (size != sizeof(command))
			_exit(EXIT_SUCCESS);
		for (int i = 0; i < FRAME_SLOTS; i++)
			if (command.released & 1u << i)
				slot_release(&video->slots[i]);
		video->free_slots |= command.released;
		video->misses += command.position > video->position;
		if (command.seeks != video->seeks) {
			video->jumped_to = command.position;
			video->misses = 0;
		}
		video->seeks = command.seeks;
		video->position = command.position;
	}
}

static bool send_frame(struct video *video, struct slot *slot, uint32_t index)
{
	struct reply reply = { .type = REPLY_FRAME, .frame = video->orientation };
	reply.frame.start = video->frame->pts;
	reply.frame.end = video->next->pts;
	reply.frame.seeks = video->seeks;
	reply.frame.slot = index;
	int descriptor = export_frame(slot, video->frame, &reply.frame);
	if (descriptor < 0) {
		track_give_up_hardware(&video->track);
		seek(video, reply.frame.start);
		return false;
	}
	channel_send(&reply, descriptor);
	video->free_slots &= ~(1u << index);
	video->last_sent = monotonic_now();
	video->may_seek = true;
	return true;
}

static void step(struct video *video)
{
	bool has_jumped = take_commands(video);
	int64_t position = video->position, end = video->next->pts;
	if ((has_jumped && position < video->frame->pts) ||
	    ((has_jumped || video->may_seek) && track_should_seek(&video->track, position))) {
		seek(video, position);
		return;
	}
	bool is_due = end > position, is_lagging = !is_due && video->misses >= LAGGING;
	if (is_due)
		video->misses = 0;
	video->may_seek |= end > video->track.target;
	if (is_due || (is_lagging && end > video->jumped_to &&
	               monotonic_now() - video->last_sent > LATE_PERIOD)) {
		uint32_t index = (uint32_t)ffs((int)video->free_slots) - 1;
		if (!send_frame(video, &video->slots[index], index))
			return;
	}
	video->track.skip_until = is_lagging ? position - 2 * video->track.interval : 0;
	advance(video);
}

void video_run(const struct job *job, int cores, bool may_use_hardware)
{
	struct video video = { .frame = need(av_frame_alloc()),
		               .next = need(av_frame_alloc()),
		               .free_slots = ALL_SLOTS,
		               .position = job->position,
		               .jumped_to = job->position };
	struct track *track = &video.track;
	track_open(track, job, cores, may_use_hardware);
	if (job->type == JOB_PROBE_VIDEO) {
		track_probe(track, video.frame);
		/* The first frame does not wait for the second, which will tell its true end. */
		video.next->pts = FRAME_TOLERANCE + 1;
	} else {
		seek(&video, job->position);
	}

	struct input *input = &track->input;
	struct reply reply = { .type = REPLY_INFO };
	reply.info.timeline = track->timeline;
	reply.info.has_sound = input_find_stream(input, AVMEDIA_TYPE_AUDIO) != NULL;
	export_describe(input->format, input->stream, video.frame, &reply.info, &video.orientation);
	if (job->type == JOB_PROBE_VIDEO) {
		channel_send(&reply, -1);
		struct slot first = { 0 };
		while (!send_frame(&video, &first, NO_SLOT))
			continue;
		slot_finish(&first);
		if (!video.next->buf[0])
			read_next(&video);
		advance(&video);
	}
	for (;;)
		step(&video);
}
