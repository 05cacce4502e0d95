#ifndef MEDIA_MEDIA_H
#define MEDIA_MEDIA_H

#include <stdatomic.h>
#include <systemd/sd-event.h>

#include "base/error.h"
#include "draw/pixel_buffer.h"

/* The daemon's end of scanstage-media, the confined process that decodes video and sound. */

#define SOUND_RATE 48000
#define SOUND_CHANNELS 2

#define MAX_OPEN_MEDIA 512
/* A frame shows this much early, since containers and clients round their times. */
#define FRAME_TOLERANCE (2 * NS_PER_MS)

enum media_kind {
	MEDIA_VIDEO,
	MEDIA_SOUND,
};

/* An open file. All times are in nanoseconds, and its first frame is at 0. */
struct media {
	struct resource resource;
	int64_t duration; /* of one lap, exactly, and above 0 */
	bool has_sound;

	/* Of a video. */
	int width, height; /* upright and in square pixels, whatever size its frames come in */
	struct pixel_buffer *first_frame;
};

/* For a worker thread, since it waits for the helper. Keeps a duplicate of `descriptor`. */
struct media *media_open(int descriptor, enum media_kind kind, const atomic_bool *cancelled,
                         struct error *error);
/* The error names the package. */
bool media_is_installed(struct error *error);
/* Decoders get the priority of the thread that calls this, or else of the first to open a file. */
void media_init(void);
/* At exit, once every file is closed. */
void media_finish(void);

/*
 * Returns a descriptor that gives the sound from `position` on, as 16-bit samples at SOUND_RATE and
 * SOUND_CHANNELS; or -1. Each lap is cut or padded to the file's `duration`, with no drift. Closing
 * it ends the decoding. It never waits, and any thread may call it.
 */
int media_open_sound(struct media *media, int64_t position, bool loops, struct error *error);

/* The frames of a video, lap after lap. It decodes only a few ahead of the last one asked for. */
struct video_stream;

enum stream_answer {
	STREAM_READY,
	STREAM_LATE,   /* `changed` will be called */
	STREAM_FAILED, /* for good */
};

/* Costs nothing until it is asked for a frame. `changed` is called from the event loop. */
struct video_stream *video_stream_create(sd_event *loop, struct media *media,
                                         void (*changed)(void *data), void *data);
/* Frames that are still referred to stay valid. Takes NULL. */
void video_stream_destroy(struct video_stream *stream);

/*
 * Lends the frame that shows at `position`, where lap N begins at N times the duration, and says
 * `until` when it is sure to. It never waits, and seeks if that is quicker than decoding on. While
 * it is late, `frame` is the latest before `position` that has come, or NULL.
 */
enum stream_answer video_stream_get(struct video_stream *stream, int64_t position,
                                    struct pixel_buffer **frame, int64_t *until,
                                    struct error *error);
/* No frame will be wanted for a while, so it may give its process up to a stream that needs one. */
void video_stream_rest(struct video_stream *stream);

#endif
