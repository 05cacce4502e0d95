#include <string.h>

#include "base/alloc.h"
#include "base/timer.h"
#include "media/file.h"

/* A longer step forward is a jump, unless the decoder already lags. */
#define LONGEST_STEP NS_PER_SECOND
/* A decoder's slots, a frame of the decoder before it, and one that takes no slot. */
#define QUEUE_SIZE (FRAME_SLOTS + 2)
#define REPLIES_PER_TURN (2 * QUEUE_SIZE)

struct video_stream {
	struct media_file *file;
	sd_event *loop;
	void (*changed)(void *data);
	void *data;

	struct decoder *decoder; /* or NULL */
	sd_event_source *replies, *watchdog;

	struct timed_frame queue[QUEUE_SIZE]; /* from the latest that has begun by `position` */
	int count;
	int64_t position; /* the last that was asked for, with the tolerance */
	bool is_late, is_resting;
	bool is_fresh; /* the decoder probed the file, so its next frame is the second */
	char *failure; /* or NULL */
};

static void drop_from(struct video_stream *stream, int index)
{
	while (stream->count > index)
		resource_unref(&stream->queue[--stream->count].buffer->resource);
}

static void drop_past(struct video_stream *stream)
{
	while (stream->count > 1 && stream->queue[1].start <= stream->position) {
		resource_unref(&stream->queue[0].buffer->resource);
		memmove(stream->queue, stream->queue + 1,
		        (size_t)--stream->count * sizeof(stream->queue[0]));
	}
}

static bool has_begun(const struct video_stream *stream)
{
	return stream->count && stream->queue[0].start <= stream->position;
}

static bool has_frame(const struct video_stream *stream)
{
	return has_begun(stream) && stream->position < stream->queue[0].end;
}

static void set_late(struct video_stream *stream, bool is_late)
{
	if (is_late && !stream->is_late) {
		stream->decoder->silent_seconds = stream->decoder->waited_seconds = 0;
		start_timer(stream->watchdog, NS_PER_SECOND);
	} else if (!is_late && stream->is_late) {
		sd_event_source_set_enabled(stream->watchdog, SD_EVENT_OFF);
	}
	stream->is_late = is_late;
}

static void stop_decoder(struct video_stream *stream)
{
	set_late(stream, false);
	stream->replies = sd_event_source_disable_unref(stream->replies);
	decoder_stop(stream->decoder);
	stream->decoder = NULL;
	drop_from(stream, 1);
}

/* A resting stream just starts another when it needs one. */
static void lose_decoder(struct video_stream *stream, const struct error *error)
{
	stop_decoder(stream);
	if (!stream->is_resting)
		stream->failure = xstrdup(error->message);
}

/* Returns whether there is a newer frame to show, or a failure. */
static bool take_replies(struct video_stream *stream)
{
	bool has_changed = false;
	for (int i = 0; i < REPLIES_PER_TURN; i++) {
		struct timed_frame frame;
		struct error error;
		enum decoder_news news = decoder_receive(stream->decoder, NULL, &frame, &error);
		if (news == NEWS_NONE)
			break;
		if (news == NEWS_FAILURE) {
			lose_decoder(stream, &error);
			return !stream->is_resting;
		}
		if (news != NEWS_FRAME)
			continue;
		struct timed_frame *first = stream->queue;
		if (stream->count == 1 && first->buffer == stream->file->media.first_frame &&
		    stream->is_fresh && !stream->decoder->command.seeks)
			first->end = frame.start;
		stream->is_fresh = false;
		stream->queue[stream->count++] = frame;
		drop_past(stream);
		if (stream->is_late && (frame.start <= stream->position || has_frame(stream))) {
			stream->decoder->waited_seconds = 0;
			has_changed = true;
		}
	}
	if (has_frame(stream))
		set_late(stream, false);
	return has_changed;
}

static int handle_replies(sd_event_source *source, int socket, uint32_t events, void *data)
{
	struct video_stream *stream = data;
	if (take_replies(stream))
		stream->changed(stream->data);
	return 0;
}

static int handle_watchdog(sd_event_source *timer, uint64_t now, void *data)
{
	struct video_stream *stream = data;
	struct error error;
	if (decoder_bear_second(stream->decoder, &error)) {
		start_timer(timer, NS_PER_SECOND);
	} else {
		lose_decoder(stream, &error);
		stream->changed(stream->data);
	}
	return 0;
}

/* It carries on from the queue. */
static bool start_decoder(struct video_stream *stream, struct error *error)
{
	struct media_file *file = stream->file;
	struct decoder *decoder = NULL;
	if (has_begun(stream) && stream->queue[0].buffer == file->media.first_frame)
		SWAP(decoder, file->spare);
	stream->is_fresh = decoder && decoder_wake(decoder);
	if (!stream->is_fresh) {
		decoder_stop(decoder);
		struct job job = { .type = JOB_VIDEO,
			           .timeline = file->timeline,
			           .position = has_frame(stream) ? stream->queue[0].end
			                                         : stream->position };
		decoder = decoder_start(&job, file->descriptor, file->decoder_memory, error);
	}
	if (!decoder)
		return false;
	int result = sd_event_add_io(stream->loop, &stream->replies, decoder->socket, EPOLLIN,
	                             handle_replies, stream);
	if (result < 0) {
		decoder_stop(decoder);
		return error_set(error, "cannot watch its decoder: %s", strerror(-result));
	}
	decoder->is_watched = true;
	stream->decoder = decoder;
	return true;
}

/* Tells the decoder of a position whose frame is not in the queue. */
static void ask(struct video_stream *stream, int64_t before)
{
	struct command *command = &stream->decoder->command;
	bool has_jumped = stream->position < command->position ||
	                  stream->count > has_begun(stream) ||
	                  (stream->position > before + LONGEST_STEP && !stream->is_late);
	if (!has_jumped && stream->position == command->position && stream->is_late)
		return;
	command->position = stream->position;
	command->seeks += has_jumped;
	decoder_tell(stream->decoder);
	drop_from(stream, has_begun(stream));
}

static void move_to(struct video_stream *stream, int64_t position)
{
	int64_t before = stream->position;
	stream->position = position;
	if (stream->decoder && stream->is_resting && !decoder_wake(stream->decoder))
		stop_decoder(stream);
	stream->is_resting = false;
	drop_past(stream);

	/* While its frame is here, a decoder is only wanted once it moves, and may come later. */
	struct error error;
	if (!stream->decoder && (position != before || !has_frame(stream))) {
		drop_from(stream, has_begun(stream));
		if (!start_decoder(stream, &error) && !has_frame(stream))
			stream->failure = xstrdup(error.message);
	}
	if (stream->decoder && !has_frame(stream))
		take_replies(stream);
	if (!stream->decoder)
		return;
	if (!has_frame(stream))
		ask(stream, before);
	set_late(stream, !has_frame(stream));
}

enum stream_answer video_stream_get(struct video_stream *stream, int64_t position,
                                    struct pixel_buffer **frame, int64_t *until,
                                    struct error *error)
{
	if (!stream->failure)
		move_to(stream, CLAMP(position, 0, MAX_MEDIA_TIME / 2) + FRAME_TOLERANCE);
	*frame = has_begun(stream) ? stream->queue[0].buffer : NULL;
	if (stream->failure) {
		error_format(error, "%s", stream->failure);
		return STREAM_FAILED;
	}
	if (!has_frame(stream))
		return STREAM_LATE;
	*until = stream->queue[0].end - FRAME_TOLERANCE;
	return STREAM_READY;
}

void video_stream_rest(struct video_stream *stream)
{
	set_late(stream, false);
	if (stream->decoder && !stream->is_resting)
		decoder_set_idle(stream->decoder);
	stream->is_resting = true;
}

struct video_stream *video_stream_create(sd_event *loop, struct media *media,
                                         void (*changed)(void *data), void *data)
{
	struct video_stream *stream = xcalloc(1, sizeof(*stream));
	struct media_file *file = (struct media_file *)resource_ref(&media->resource);
	*stream = (struct video_stream){
		.file = file,
		.loop = loop,
		.changed = changed,
		.data = data,
		.watchdog = add_timer(loop, handle_watchdog, stream),
		.queue = { { media->first_frame, 0, file->first_frame_end } },
		.count = 1,
	};
	resource_ref(&media->first_frame->resource);
	return stream;
}

void video_stream_destroy(struct video_stream *stream)
{
	if (!stream)
		return;
	stop_decoder(stream);
	drop_from(stream, 0);
	sd_event_source_disable_unref(stream->watchdog);
	resource_unref(&stream->file->media.resource);
	free(stream->failure);
	free(stream);
}
