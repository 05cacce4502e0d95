#include "media/media.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/descriptor.h"
#include "media/file.h"
#include "media/launcher.h"

/* A decoder keeps reference frames and one for each thread, besides its slots. */
#define DECODER_FRAMES (FRAME_SLOTS + 8)
#define DECODER_OVERHEAD (4 << 20)

static atomic_int open_files;

static void destroy(struct resource *resource)
{
	struct media_file *file = (struct media_file *)resource;
	decoder_stop(file->spare);
	resource_unref((struct resource *)file->media.first_frame);
	if (file->descriptor >= 0)
		close(file->descriptor);
	open_files--;
	free(file);
}

/* One of `info` and `frame` is NULL. */
static bool await(struct decoder *decoder, struct reply_info *info, struct timed_frame *frame,
                  const atomic_bool *cancelled, struct error *error)
{
	struct pollfd watch = { .fd = decoder->socket, .events = POLLIN };
	for (int polls = 1; !cancelled || !*cancelled; polls++) {
		enum decoder_news news = decoder_receive(decoder, info, frame, error);
		if (news != NEWS_NONE && news != NEWS_OTHER)
			return news != NEWS_FAILURE;
		if (polls % POLLS_PER_SECOND == 0 && !decoder_bear_second(decoder, error))
			return false;
		poll(&watch, 1, 1000 / POLLS_PER_SECOND);
	}
	return error_set(error, "cancelled");
}

static bool take_first_frame(struct media_file *file, const atomic_bool *cancelled,
                             struct error *error)
{
	struct media *media = &file->media;
	struct timed_frame frame;
	if (!await(file->spare, NULL, &frame, cancelled, error))
		return false;
	media->first_frame = frame.buffer;
	if (file->spare->lent != 1u << NO_SLOT || frame.start != 0 || !media->width ||
	    !media->height)
		return error_set(error, HELPER_NAME " sent a first frame that is not valid");
	media->resource.bytes += frame.buffer->resource.bytes;
	file->first_frame_end = frame.end;
	size_t frame_size =
		MIN((size_t)media->width * (size_t)media->height, MAX_VIDEO_PIXELS) * 3 / 2;
	file->decoder_memory = DECODER_FRAMES * frame_size + DECODER_OVERHEAD;
	return true;
}

static bool probe(struct media_file *file, enum media_kind kind, const atomic_bool *cancelled,
                  struct error *error)
{
	struct job job = { .type = kind == MEDIA_VIDEO ? JOB_PROBE_VIDEO : JOB_PROBE_SOUND };
	struct reply_info info;
	file->spare = decoder_start(&job, file->descriptor, 0, error);
	if (!file->spare || !await(file->spare, &info, NULL, cancelled, error))
		return false;
	file->timeline = info.timeline;
	file->media.duration = info.timeline.duration;
	file->media.has_sound = info.has_sound;
	file->media.width = info.width;
	file->media.height = info.height;
	if (kind == MEDIA_VIDEO && !take_first_frame(file, cancelled, error))
		return false;

	if (kind == MEDIA_VIDEO && decoder_admit(file->spare, file->decoder_memory, error)) {
		decoder_set_idle(file->spare);
	} else {
		decoder_stop(file->spare);
		file->spare = NULL;
	}
	return true;
}

struct media *media_open(int descriptor, enum media_kind kind, const atomic_bool *cancelled,
                         struct error *error)
{
	if (!media_is_installed(error))
		return NULL;
	struct media_file *file = xcalloc(1, sizeof(*file));
	file->media.resource = (struct resource){ 1, sizeof(*file), destroy };
	file->descriptor = descriptor_copy(descriptor);
	if (++open_files > MAX_OPEN_MEDIA)
		error_format(error, "at most %d videos and sounds can be open at once",
		             MAX_OPEN_MEDIA);
	else if (file->descriptor < 0)
		error_format(error, "too many files are open");
	else if (probe(file, kind, cancelled, error))
		return &file->media;
	destroy(&file->media.resource);
	return NULL;
}

int media_open_sound(struct media *media, int64_t position, bool loops, struct error *error)
{
	const struct media_file *file = (struct media_file *)media;
	struct job job = { JOB_SOUND, loops, file->timeline,
		           CLAMP(position, 0, MAX_MEDIA_TIME / 2) };
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0) {
		error_format(error, "cannot start to decode the sound: %s", strerror(errno));
		return -1;
	}
	bool ok = descriptor_is_reserved(ends[0])
	                  ? error_set(error, "too many files are open")
	                  : launcher_submit(&job, file->descriptor, ends[1], error);
	close(ends[1]);
	if (!ok)
		close(ends[0]);
	return ok ? ends[0] : -1;
}

bool media_is_installed(struct error *error)
{
	char *path = launcher_find_program(error);
	bool is_installed = path;
	free(path);
	return is_installed;
}

void media_init(void)
{
	/* If it fails, the first file tries again and gets the error. */
	launcher_start(&(struct error){ 0 });
}

void media_finish(void)
{
	launcher_finish();
}
