#include "sound/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

#define MAX_SKIP SOUND_RATE
#define MAX_READS 8 /* in one call, however far behind it is */

struct stream {
	int descriptor;
	int64_t asked;      /* the latest position */
	int64_t late_since; /* on the monotonic clock, or 0 */
	int64_t first;      /* the position of `window` */
	size_t filled;      /* in bytes */
	int16_t window[STREAM_WINDOW * SOUND_CHANNELS];
};

struct stream *stream_open(struct media *media, int64_t position, struct error *error)
{
	int descriptor = media_open_sound(media, frames_to_ns(position), true, error);
	if (descriptor < 0)
		return NULL;
	fcntl(descriptor, F_SETFL, O_NONBLOCK);
	struct stream *stream = xcalloc(1, sizeof(*stream));
	stream->descriptor = descriptor;
	stream->first = stream->asked = position;
	return stream;
}

void stream_close(struct stream *stream)
{
	if (stream)
		close(stream->descriptor);
	free(stream);
}

bool stream_leads_to(const struct stream *stream, int64_t position)
{
	return position >= stream->first && position <= stream->asked + MAX_SKIP;
}

static void drop_before(struct stream *stream, int64_t position)
{
	size_t count =
		(size_t)MIN(position - stream->first, (int64_t)(stream->filled / FRAME_SIZE));
	stream->first += (int64_t)count;
	stream->filled -= count * FRAME_SIZE;
	memmove(stream->window, stream->window + count * SOUND_CHANNELS, stream->filled);
}

enum stream_answer stream_get(struct stream *stream, int64_t position, int count,
                              const int16_t **samples, struct error *error)
{
	stream->asked = position;
	for (int reads = 0; reads < MAX_READS; reads++) {
		int64_t offset = position - stream->first;
		if (offset + count <= (int64_t)(stream->filled / FRAME_SIZE)) {
			*samples = stream->window + offset * SOUND_CHANNELS;
			return STREAM_READY;
		}
		drop_before(stream, position);
		ssize_t size = read(stream->descriptor, (char *)stream->window + stream->filled,
		                    sizeof(stream->window) - stream->filled);
		if (size < 0 && errno == EAGAIN)
			break;
		if (size <= 0) {
			error_format(error, "the decoder has ended; the file may be damaged");
			return STREAM_FAILED;
		}
		stream->filled += (size_t)size;
		stream->late_since = 0;
	}
	if (!stream->late_since)
		stream->late_since = monotonic_now();
	if (monotonic_now() - stream->late_since < DECODER_PATIENCE_SECONDS * NS_PER_SECOND)
		return STREAM_LATE;
	error_format(error, "the decoder has given nothing for %d s", DECODER_PATIENCE_SECONDS);
	return STREAM_FAILED;
}
