/* Calls media.h as the lines of its standard input say, and answers each with a line of JSON. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "media/media.h"

#define MAX_ITEMS 1024

static sd_event *loop;
static struct item {
	struct media *media;
	struct video_stream *stream;
	struct pixel_buffer *frame; /* held, as a screen would */
} items[MAX_ITEMS];

static void print_error(const struct error *error)
{
	printf("{\"error\": \"%s\"}\n", error->message);
}

static void handle_change(void *data)
{
	*(bool *)data = true;
}

static bool has_changed;

static void open_item(struct item *item, enum media_kind kind, const char *path)
{
	struct error error;
	int file = open(path, O_RDWR | O_CLOEXEC);
	item->media = media_open(file, kind, NULL, &error);
	close(file);
	if (!item->media) {
		print_error(&error);
		return;
	}
	if (kind == MEDIA_VIDEO)
		item->stream = video_stream_create(loop, item->media, handle_change, &has_changed);
	printf("{\"duration\": %" PRId64 ", \"has_sound\": %d, \"size\": [%d, %d]}\n",
	       item->media->duration, item->media->has_sound, item->media->width,
	       item->media->height);
}

static void close_item(struct item *item)
{
	video_stream_destroy(item->stream);
	resource_unref((struct resource *)item->media);
	resource_unref((struct resource *)item->frame);
	*item = (struct item){ 0 };
}

/* The frame's bytes follow the line. */
static void get_frame(struct item *item, int64_t position, bool waits)
{
	struct pixel_buffer *frame;
	struct error error;
	int64_t until = -1;
	enum stream_answer answer;
	while (sd_event_run(loop, 0) > 0)
		continue;
	while ((answer = video_stream_get(item->stream, position, &frame, &until, &error)) ==
	               STREAM_LATE &&
	       waits)
		for (has_changed = false; !has_changed;)
			sd_event_run(loop, UINT64_MAX);
	if (answer == STREAM_FAILED) {
		print_error(&error);
		return;
	}
	if (!frame) {
		puts("{}");
		return;
	}
	resource_ref(&frame->resource);
	resource_unref((struct resource *)item->frame);
	item->frame = frame;
	printf("{\"until\": %" PRId64 ", \"size\": [%d, %d], \"stride\": %zu, \"bytes\": %zu}\n",
	       until, frame->width, frame->height, frame->planes[0].stride, frame->resource.bytes);
	fwrite(frame->data, 1, frame->resource.bytes, stdout);
}

static void get_sound(struct item *item, int64_t position, bool loops, size_t most)
{
	struct error error;
	int samples = media_open_sound(item->media, position, loops, &error);
	if (samples < 0) {
		print_error(&error);
		return;
	}
	FILE *file = fdopen(samples, "r");
	char *bytes = malloc(most);
	size_t count = fread(bytes, 1, most, file);
	printf("{\"bytes\": %zu}\n", count);
	fwrite(bytes, 1, count, stdout);
	free(bytes);
	fclose(file);
}

static void obey(const char *verb, struct item *item, char *rest)
{
	if (strcmp(verb, "video") == 0 || strcmp(verb, "sound") == 0) {
		open_item(item, *verb == 'v' ? MEDIA_VIDEO : MEDIA_SOUND, rest + 1);
		return;
	}
	int64_t position = strtoll(rest, &rest, 10);
	bool flag = strtol(rest, &rest, 10);
	if (strcmp(verb, "frame") == 0) {
		get_frame(item, position, flag);
	} else if (strcmp(verb, "samples") == 0) {
		get_sound(item, position, flag, strtoul(rest, NULL, 10));
	} else {
		if (strcmp(verb, "rest") == 0)
			video_stream_rest(item->stream);
		else
			close_item(item);
		puts("{}");
	}
}

int main(void)
{
	if (sd_event_new(&loop) < 0)
		return EXIT_FAILURE;
	for (char line[4096]; fgets(line, sizeof(line), stdin); fflush(stdout)) {
		char *rest = line, *verb = strsep(&rest, " ");
		rest[strcspn(rest, "\n")] = '\0';
		struct item *item = &items[strtoul(rest, &rest, 10) % MAX_ITEMS];
		obey(verb, item, rest);
	}
	for (size_t i = 0; i < MAX_ITEMS; i++)
		close_item(&items[i]);
	media_finish();
	sd_event_unref(loop);
	return EXIT_SUCCESS;
}
