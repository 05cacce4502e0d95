#include "media/helper/channel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"

#define PROGRESS_PERIOD (NS_PER_SECOND / 2)

int64_t media_file_size;

static bool takes_replies;
static int64_t last_reply;
static struct bytes_reply held;
static size_t held_size;

void channel_open(const struct job *job)
{
	takes_replies = job->type != JOB_SOUND;
	channel_send(&(struct reply){ .type = REPLY_PROGRESS }, -1);
	struct stat status;
	if (fstat(MEDIA_FILE, &status) < 0)
		fail(FAILURE_UNREADABLE);
	media_file_size = status.st_size;
}

void channel_send(const struct reply *reply, int descriptor)
{
	if (takes_replies &&
	    !packet_send(CHANNEL, reply, sizeof(*reply), &descriptor, descriptor >= 0, 0))
		_exit(EXIT_FAILURE);
	last_reply = monotonic_now();
}

void channel_write(const void *bytes, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		if (held_size == MAX_REPLY_BYTES)
			channel_flush();
		part = MIN(size - done, MAX_REPLY_BYTES - held_size);
		memcpy(held.bytes + held_size, (const char *)bytes + done, part);
		held_size += part;
	}
}

void channel_flush(void)
{
	held.reply.type = REPLY_BYTES;
	if (held_size && !packet_send(CHANNEL, &held, sizeof(held.reply) + held_size, NULL, 0, 0))
		_exit(EXIT_FAILURE);
	held_size = 0;
}

void channel_show_progress(void)
{
	if (monotonic_now() - last_reply > PROGRESS_PERIOD)
		channel_send(&(struct reply){ .type = REPLY_PROGRESS }, -1);
}

void fail(enum failure failure)
{
	channel_send(&(struct reply){ .type = REPLY_FAILURE, .failure = failure }, -1);
	_exit(EXIT_FAILURE);
}

void *need(void *pointer)
{
	if (!pointer)
		fail(FAILURE_MEMORY);
	return pointer;
}
