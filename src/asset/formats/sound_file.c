#include <poll.h>
#include <unistd.h>

#include "asset/decoder.h"
#include "base/alloc.h"
#include "sound/samples.h"

/* Up to this, which takes 2 MB, a sound is decoded once and kept. */
#define MAX_KEPT_SOUND_SECONDS 10
#define POLL_MS 100

static void destroy(struct resource *resource)
{
	struct sound_file *file = (struct sound_file *)resource;
	resource_unref((struct resource *)file->media);
	free(file);
}

static struct sound_file *create(int64_t frames, size_t bytes)
{
	struct sound_file *file = xcalloc(1, sizeof(*file) + bytes);
	file->resource = (struct resource){ .references = 1, .bytes = bytes, .destroy = destroy };
	file->frames = frames;
	return file;
}

static bool read_samples(const struct asset_input *input, int descriptor, char *to, size_t size,
                         struct error *error)
{
	for (int waited = 0; size > 0; waited += POLL_MS) {
		if (*input->cancelled)
			return error_set(error, "cancelled");
		if (waited >= DECODER_PATIENCE_SECONDS * 1000)
			return error_set(error, "the decoder has given nothing for %d s",
			                 DECODER_PATIENCE_SECONDS);
		if (poll(&(struct pollfd){ .fd = descriptor, .events = POLLIN }, 1, POLL_MS) <= 0)
			continue;
		ssize_t count = read(descriptor, to, size);
		if (count <= 0)
			return error_set(error, "the decoder has ended; the file may be damaged");
		to += count;
		size -= (size_t)count;
		waited = 0;
	}
	return true;
}

static struct sound_file *decode_whole(const struct asset_input *input, struct media *media,
                                       int64_t frames, struct error *error)
{
	size_t bytes = (size_t)frames * FRAME_SIZE;
	if (!memory_reserve(input->claim, bytes, error))
		return NULL;
	int descriptor = media_open_sound(media, 0, false, error);
	if (descriptor < 0)
		return NULL;
	struct sound_file *file = create(frames, bytes);
	bool ok = read_samples(input, descriptor, (char *)file->samples, bytes, error);
	close(descriptor);
	if (ok)
		return file;
	destroy(&file->resource);
	return NULL;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct media *media = media_open(input->descriptor, MEDIA_SOUND, input->cancelled, error);
	if (!media)
		return NULL;
	int64_t frames = MAX(frames_from_ns(media->duration), 1);
	struct sound_file *file;
	if (frames > (int64_t)MAX_KEPT_SOUND_SECONDS * SOUND_RATE) {
		file = create(frames, 0);
		file->media = media;
	} else {
		file = decode_whole(input, media, frames, error);
		resource_unref(&media->resource);
	}
	return (struct resource *)file;
}

/* It waits for the helper, which may have to start first. */
static bool is_slow(const struct asset_input *input)
{
	return true;
}

static bool holds_file(const struct resource *content)
{
	return ((const struct sound_file *)content)->media;
}

const struct asset_decoder sound_decoder = { .is_slow = is_slow,
	                                     .decode = decode,
	                                     .holds_file = holds_file };
