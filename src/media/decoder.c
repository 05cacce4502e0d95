#include "media/decoder.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/cgroup.h"
#include "base/descriptor.h"
#include "media/frame.h"
#include "media/launcher.h"

#define THE_DECODER "its decoder (" HELPER_NAME ")"

static const char *const failures[] = {
	[FAILURE_NOT_VIDEO] = "the file is damaged, or is not an MP4, MOV, MKV, WebM or AVI video",
	[FAILURE_NOT_SOUND] = "the file is damaged, or is not a WAV, Ogg, MP3 or FLAC sound",
	[FAILURE_NO_PICTURE] = "the file has no video in it",
	[FAILURE_NO_SOUND] = "the file has no sound in it",
	[FAILURE_CODEC] = "FFmpeg has no decoder for the file's codec",
	[FAILURE_TRUNCATED] = "the file is truncated",
	[FAILURE_DAMAGED] = "the file is damaged",
	[FAILURE_UNREADABLE] = "the file cannot be read",
	[FAILURE_TOO_LARGE] = "the video's frames have more pixels than 4096x4096",
	[FAILURE_TOO_LONG] = "the file lasts more than 30 days",
	[FAILURE_MEMORY] = THE_DECODER " ran out of memory",
	[FAILURE_SANDBOX] = THE_DECODER " cannot confine itself, for which it needs seccomp",
	[FAILURE_FORK] = THE_DECODER " cannot start: there are too many processes",
	[FAILURE_LIBRARY] = THE_DECODER " cannot load libheif or librsvg; install both",
	[FAILURE_UNSUPPORTED] = "it uses a codec or a feature that the installed library lacks",
	[FAILURE_FILE_SIZE] = "the file is over 256 MiB long",
};

/* The decoders of videos. */
static struct {
	pthread_mutex_t lock; /* for these, and for an idle decoder's socket and memory */
	struct list idle;     /* the oldest first */
	int count, idle_count;
	size_t memory, memory_limit;
} pool = { .lock = PTHREAD_MUTEX_INITIALIZER, .idle = { &pool.idle, &pool.idle } };

static void leave_idle(struct decoder *decoder)
{
	pool.idle_count -= !list_is_empty(&decoder->idle_link);
	list_remove(&decoder->idle_link);
}

static void hang_up(struct decoder *decoder)
{
	leave_idle(decoder);
	pool.count -= decoder->memory > 0;
	pool.memory -= decoder->memory;
	decoder->memory = 0;
	if (decoder->is_watched) {
		shutdown(decoder->socket, SHUT_RDWR);
	} else if (decoder->socket >= 0) {
		close(decoder->socket);
		decoder->socket = -1;
	}
}

static bool evict_oldest(void)
{
	if (list_is_empty(&pool.idle))
		return false;
	hang_up(CONTAINER_OF(pool.idle.next, struct decoder, idle_link));
	return true;
}

/* The daemon's own budget is half of the machine, and does not count other processes. */
static bool has_memory_for(size_t memory)
{
	if (!pool.memory_limit) {
		int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
		pool.memory_limit = (size_t)MIN(MIN(machine, cgroup_memory_limit()) / 3, INT32_MAX);
	}
	/* Two are always allowed, as a transition needs them. */
	return pool.count < 2 || pool.memory + memory <= pool.memory_limit;
}

bool decoder_admit(struct decoder *decoder, size_t memory, struct error *error)
{
	pthread_mutex_lock(&pool.lock);
	bool has_room;
	while (!(has_room = pool.count < MAX_VIDEO_DECODERS && has_memory_for(memory)) &&
	       evict_oldest())
		continue;
	if (has_room) {
		decoder->memory = memory;
		pool.memory += memory;
		pool.count++;
	} else if (pool.count == MAX_VIDEO_DECODERS) {
		error_format(error, "at most %d videos can play at once", MAX_VIDEO_DECODERS);
	} else {
		error_format(error, "there is no memory to play it beside %d other videos",
		             pool.count);
	}
	pthread_mutex_unlock(&pool.lock);
	return has_room;
}

static void destroy(struct resource *resource)
{
	free(resource);
}

static bool connect_job(struct decoder *decoder, const struct job *job, int file,
                        struct error *error)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return error_set(error, THE_DECODER " cannot start: %s", strerror(errno));
	decoder->socket = ends[0];
	bool ok = descriptor_is_reserved(ends[0]) ? error_set(error, "too many files are open")
	                                          : launcher_submit(job, file, ends[1], error);
	close(ends[1]);
	return ok;
}

struct decoder *decoder_start(const struct job *job, int file, size_t memory, struct error *error)
{
	struct decoder *decoder = xcalloc(1, sizeof(*decoder));
	decoder->resource = (struct resource){ .references = 1, .destroy = destroy };
	decoder->socket = -1;
	decoder->command.position = job->position;
	list_init(&decoder->idle_link);
	if ((!memory || decoder_admit(decoder, memory, error)) &&
	    connect_job(decoder, job, file, error))
		return decoder;
	decoder_stop(decoder);
	return NULL;
}

void decoder_stop(struct decoder *decoder)
{
	if (!decoder)
		return;
	pthread_mutex_lock(&pool.lock);
	decoder->is_watched = false;
	hang_up(decoder);
	pthread_mutex_unlock(&pool.lock);
	resource_unref(&decoder->resource);
}

void decoder_set_idle(struct decoder *decoder)
{
	pthread_mutex_lock(&pool.lock);
	list_append(&pool.idle, &decoder->idle_link);
	if (++pool.idle_count > MAX_IDLE_DECODERS)
		evict_oldest();
	pthread_mutex_unlock(&pool.lock);
}

bool decoder_wake(struct decoder *decoder)
{
	pthread_mutex_lock(&pool.lock);
	leave_idle(decoder);
	pthread_mutex_unlock(&pool.lock);
	return decoder->memory && poll(&(struct pollfd){ .fd = decoder->socket }, 1, 0) == 0;
}

/* Only an unwatched idle one has its socket closed by other threads, and it has lent nothing. */
void decoder_tell(struct decoder *decoder)
{
	decoder->has_unsent_command = decoder->socket >= 0 &&
	                              !packet_send(decoder->socket, &decoder->command,
	                                           sizeof(decoder->command), NULL, 0, MSG_DONTWAIT);
	if (!decoder->has_unsent_command)
		decoder->command.released = 0;
}

static void release_slot(void *data, uint32_t slot)
{
	struct decoder *decoder = data;
	decoder->lent &= ~(1u << slot);
	decoder->command.released |= 1u << slot;
	decoder_tell(decoder);
	resource_unref(&decoder->resource);
}

static enum decoder_news refuse(struct error *error)
{
	error_format(error, THE_DECODER " sent a message that is not valid");
	return NEWS_FAILURE;
}

static bool is_time(int64_t time)
{
	return time >= -MAX_MEDIA_TIME && time <= MAX_MEDIA_TIME;
}

static enum decoder_news take_frame(struct decoder *decoder, const struct reply_frame *reply,
                                    int *descriptor, struct timed_frame *frame, struct error *error)
{
	if (*descriptor < 0) {
		/* The kernel drops one for which we have no room. */
		error_format(error, "too many files are open");
		return NEWS_FAILURE;
	}
	if (reply->slot > NO_SLOT || decoder->lent & 1u << reply->slot || !is_time(reply->start) ||
	    !is_time(reply->end) || reply->end <= reply->start)
		return refuse(error);
	bool is_lent = reply->slot != NO_SLOT;
	struct pixel_buffer *buffer =
		frame_import(reply, descriptor, is_lent ? release_slot : NULL, decoder);
	if (!buffer && errno != ENOMEM)
		return refuse(error);
	if (!buffer) {
		error_format(error, "there is no memory for a frame");
		return NEWS_FAILURE;
	}
	decoder->lent |= 1u << reply->slot;
	if (is_lent)
		resource_ref(&decoder->resource);
	if (reply->seeks != decoder->command.seeks) {
		resource_unref(&buffer->resource);
		return NEWS_OTHER;
	}
	*frame = (struct timed_frame){ buffer, reply->start, reply->end };
	return NEWS_FRAME;
}

static bool is_valid_info(const struct reply_info *info)
{
	return is_time(info->timeline.origin) && info->timeline.duration >= MIN_MEDIA_DURATION &&
	       info->timeline.duration <= MAX_MEDIA_DURATION &&
	       MIN(info->width, info->height) >= 0 &&
	       MAX(info->width, info->height) <= MAX_VIDEO_SIDE;
}

static enum decoder_news report_end(const struct decoder *decoder, int signal, struct error *error)
{
	const char *name = sigabbrev_np(signal);
	bool has_crashed = signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT ||
	                   signal == SIGILL || signal == SIGFPE;
	if (name)
		error_format(error, THE_DECODER " %s SIG%s",
		             has_crashed ? "crashed with" : "was killed by", name);
	else if (decoder->has_spoken)
		error_format(error, THE_DECODER " was killed or has crashed");
	else
		error_format(error, THE_DECODER " did not start; the daemon's log may say why");
	return NEWS_FAILURE;
}

static enum decoder_news interpret(struct decoder *decoder, const struct reply *reply,
                                   int *descriptor, struct reply_info *info,
                                   struct timed_frame *frame, struct error *error)
{
	decoder->has_spoken = true;
	decoder->silent_seconds = 0;
	switch (reply->type) {
	case REPLY_PROGRESS:
		return NEWS_OTHER;
	case REPLY_INFO:
		if (!info || !is_valid_info(&reply->info))
			break;
		*info = reply->info;
		return NEWS_INFO;
	case REPLY_FRAME:
		if (!frame)
			break;
		return take_frame(decoder, &reply->frame, descriptor, frame, error);
	case REPLY_FAILURE:
		if (reply->failure >= LENGTH(failures))
			break;
		error_format(error, "%s", failures[reply->failure]);
		return NEWS_FAILURE;
	case REPLY_ENDED:
		return report_end(decoder, reply->signal, error);
	}
	return refuse(error);
}

enum decoder_news decoder_receive(struct decoder *decoder, struct reply_info *info,
                                  struct timed_frame *frame, struct error *error)
{
	struct reply reply;
	int descriptor;
	ssize_t size = packet_receive(decoder->socket, &reply, sizeof(reply), &descriptor, 1,
	                              MSG_DONTWAIT);
	if (size < 0 && errno == EAGAIN)
		return NEWS_NONE;
	enum decoder_news news =
		size == sizeof(reply) ? interpret(decoder, &reply, &descriptor, info, frame, error)
		: size > 0            ? refuse(error)
				      : report_end(decoder, 0, error);
	if (descriptor >= 0)
		close(descriptor);
	return news;
}

enum decoder_news decoder_receive_bytes(struct decoder *decoder, struct bytes_reply *packet,
                                        size_t *size, struct error *error)
{
	ssize_t length =
		packet_receive(decoder->socket, packet, sizeof(*packet), NULL, 0, MSG_DONTWAIT);
	if (length <= 0)
		return length < 0 && errno == EAGAIN ? NEWS_NONE : report_end(decoder, 0, error);
	if (length == sizeof(packet->reply))
		return interpret(decoder, &packet->reply, NULL, NULL, NULL, error);
	if ((size_t)length < sizeof(packet->reply) || (size_t)length > sizeof(*packet) ||
	    packet->reply.type != REPLY_BYTES)
		return refuse(error);
	*size = (size_t)length - sizeof(packet->reply);
	return NEWS_BYTES;
}

bool decoder_bear_second(struct decoder *decoder, struct error *error)
{
	if (decoder->has_unsent_command)
		decoder_tell(decoder);
	int patience = decoder->has_spoken ? HANG_SECONDS : START_SECONDS;
	if (++decoder->waited_seconds > ANSWER_SECONDS)
		patience = ANSWER_SECONDS;
	else if (++decoder->silent_seconds <= patience ||
	         (decoder->has_spoken && decoder->works_silently))
		return true;
	if (!decoder->has_spoken)
		launcher_restart();
	return error_set(error, THE_DECODER " hung: it did not answer in %d seconds", patience);
}
