#include "media/picture_stream.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/alloc.h"
#include "media/decoder.h"
#include "media/media.h"

struct picture_stream {
	struct decoder *decoder;
	const atomic_bool *cancelled;
	int idle_polls;
	size_t used, filled;
	struct bytes_reply packet;
};

struct picture_stream *picture_stream_open(int file, enum job_type type,
                                           const atomic_bool *cancelled, struct error *error)
{
	struct decoder *decoder =
		media_is_installed(error)
			? decoder_start(&(struct job){ .type = type }, file, 0, error)
			: NULL;
	if (!decoder)
		return NULL;
	decoder->works_silently = true;
	struct picture_stream *stream = xcalloc(1, sizeof(*stream));
	stream->decoder = decoder;
	stream->cancelled = cancelled;
	return stream;
}

void picture_stream_close(struct picture_stream *stream)
{
	if (stream)
		decoder_stop(stream->decoder);
	free(stream);
}

static bool await_packet(struct picture_stream *stream, struct error *error)
{
	struct pollfd watch = { .fd = stream->decoder->socket, .events = POLLIN };
	stream->used = stream->filled = 0;
	while (!*stream->cancelled) {
		enum decoder_news news = decoder_receive_bytes(stream->decoder, &stream->packet,
		                                               &stream->filled, error);
		if (news == NEWS_BYTES || news == NEWS_FAILURE)
			return news == NEWS_BYTES;
		/* Word of progress counts as waiting, or it could go on for ever. */
		bool is_idle = news == NEWS_OTHER || poll(&watch, 1, 1000 / POLLS_PER_SECOND) == 0;
		if (is_idle && ++stream->idle_polls % POLLS_PER_SECOND == 0 &&
		    !decoder_bear_second(stream->decoder, error))
			return false;
	}
	return error_set(error, "cancelled");
}

bool picture_stream_read(struct picture_stream *stream, void *to, size_t size, struct error *error)
{
	for (size_t done = 0, part; done < size; done += part) {
		if (stream->used == stream->filled && !await_packet(stream, error))
			return false;
		part = MIN(size - done, stream->filled - stream->used);
		memcpy((char *)to + done, stream->packet.bytes + stream->used, part);
		stream->used += part;
	}
	return true;
}

void picture_stream_ask(struct picture_stream *stream, struct picture_size size)
{
	packet_send(stream->decoder->socket, &size, sizeof(size), NULL, 0, MSG_DONTWAIT);
}
