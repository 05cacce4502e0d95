#ifndef MEDIA_DECODER_H
#define MEDIA_DECODER_H

#include "base/error.h"
#include "base/list.h"
#include "media/protocol.h"

#define MAX_VIDEO_DECODERS 32
#define MAX_IDLE_DECODERS 3
/* A decoder hangs if it is silent for this long while it is waited for. */
#define HANG_SECONDS 5
/* The same for its first word, before which FFmpeg may have to load, and for its whole answer. */
#define START_SECONDS 30
#define ANSWER_SECONDS 60
#define POLLS_PER_SECOND 20 /* by a worker that waits, to notice a cancellation */

/* The daemon's end of one decoder process. The frames that it lends refer to it. */
struct decoder {
	struct resource resource;
	int socket;    /* -1 once it is stopped */
	size_t memory; /* that a video's process is thought to take; or 0 */
	struct command command;
	bool has_unsent_command;
	uint32_t lent; /* a bit for each slot */

	bool has_spoken;
	bool works_silently; /* so only ANSWER_SECONDS apply, once it has spoken */
	int silent_seconds, waited_seconds;

	/* Any thread may stop an idle one to make room. */
	struct list idle_link;
	bool is_watched; /* by the event loop, so only that may close its socket */
};

struct timed_frame {
	struct pixel_buffer *buffer;
	int64_t start, end;
};

enum decoder_news {
	NEWS_NONE,
	NEWS_OTHER, /* nothing that matters, but there may be more */
	NEWS_INFO,
	NEWS_FRAME,
	NEWS_BYTES,
	NEWS_FAILURE,
};

/* A file's first frame tells how much `memory` its decoders take. It is 0 for a probe. */
struct decoder *decoder_start(const struct job *job, int file, size_t memory, struct error *error);
/* Ends its process, and drops the caller's reference. Takes NULL. */
void decoder_stop(struct decoder *decoder);
/* Counts it among the videos' decoders, for which idle ones give way. */
bool decoder_admit(struct decoder *decoder, size_t memory, struct error *error);

/* Until it is woken, which fails if its process is gone by then. */
void decoder_set_idle(struct decoder *decoder);
bool decoder_wake(struct decoder *decoder);

/* Sends its `command`. */
void decoder_tell(struct decoder *decoder);
/* Never waits. What it gives has been checked, and a frame's reference is the caller's. */
enum decoder_news decoder_receive(struct decoder *decoder, struct reply_info *info,
                                  struct timed_frame *frame, struct error *error);
/* The same for a picture's decoder. With NEWS_BYTES, `size` says how many `packet` holds. */
enum decoder_news decoder_receive_bytes(struct decoder *decoder, struct bytes_reply *packet,
                                        size_t *size, struct error *error);
/* For each second that it is waited for, which leaves out any that the daemon was stopped. */
bool decoder_bear_second(struct decoder *decoder, struct error *error);

#endif
