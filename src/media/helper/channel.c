#include "media/helper/channel.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"

#define PROGRESS_PERIOD (NS_PER_SECOND / 2)

int64_t media_file_size;

static bool takes_replies;
static int64_t last_reply;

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
