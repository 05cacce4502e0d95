#ifndef MEDIA_HELPER_TRACK_H
#define MEDIA_HELPER_TRACK_H

#include <libavcodec/avcodec.h>

#include "media/helper/input.h"

/* A file's video as one run of decoded frames, lap after lap. */
struct track {
	struct input input;
	struct timeline timeline; /* zero until track_probe has found it */
	int cores;

	AVCodecContext *codec;
	bool is_hardware;
	AVPacket *packet;
	bool has_packet; /* that the decoder is yet to take */
	bool is_draining;
	int bad_packets;

	int64_t lap;            /* that is being read */
	int64_t lap_packets;    /* that have been read since it began, or since a seek */
	int64_t last_time;      /* of the latest frame; NO_TIME if there is none since a seek */
	int64_t interval;       /* between frames, as a rule */
	int64_t target, run_up; /* of the latest seek, and how far before that it went */
	int64_t skip_until;     /* frames before this that no other needs may be left out */
};

void track_open(struct track *track, const struct job *job, int cores, bool may_use_hardware);
/* Finds the timeline, and gives the first frame. */
void track_probe(struct track *track, AVFrame *frame);

/* Its `pts` is its position. */
void track_read(struct track *track, AVFrame *frame);
/* The next frame will be at or before `position`. */
void track_seek(struct track *track, int64_t position);
/* Whether a seek would get to `position` sooner than decoding on. */
bool track_should_seek(const struct track *track, int64_t position);
/* A seek must follow. */
void track_give_up_hardware(struct track *track);

#endif
