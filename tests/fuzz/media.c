/*
 * Plays the part of scanstage-media. The input is a run of records, each a byte and a struct reply.
 * The first two answer media_open, and the rest go to a stream or ask it for frames. For a picture,
 * the input is all that its decoder says. Under the other targets, any file passes for a sound or a
 * black video.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "media/launcher.h"
#include "media/media.h"

#define MEMORY_SIZE 4096
#define LAP_MS 20

enum action {
	SEND,
	SEND_WITH_MEMORY,
	SEND_WITH_UNSEALED_MEMORY,
	SEND_WITH_SOCKET,
	SEND_SHORT,
	SEND_LONG,
	GET, /* the record begins with a position */
	REST,
	ACTIONS,
};

struct record {
	uint8_t action;
	uint8_t bytes[sizeof(struct reply)];
};

static const struct record *records; /* NULL under the other targets */
static int channel = -1;
static struct iovec picture;

char *__wrap_launcher_find_program(struct error *error);
bool __wrap_launcher_submit(const struct job *job, int file, int end, struct error *error);

static void send_record(int socket, const struct record *record)
{
	enum action action = record->action % ACTIONS;
	int memory = memfd_create("frame", MFD_ALLOW_SEALING);
	REQUIRE(ftruncate(memory, MEMORY_SIZE) == 0);
	if (action == SEND_WITH_MEMORY)
		fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK);
	if (action == SEND_LONG)
		packet_send(socket, record, sizeof(*record), (int[]){ memory, memory }, 2,
		            MSG_DONTWAIT);
	else
		packet_send(socket, record->bytes, sizeof(record->bytes) - (action == SEND_SHORT),
		            action == SEND_WITH_SOCKET ? &socket : &memory, action != SEND,
		            MSG_DONTWAIT);
	/* Unless it is sealed, a read of it would now fault. */
	REQUIRE((ftruncate(memory, 0) < 0) == (action == SEND_WITH_MEMORY));
	close(memory);
}

char *__wrap_launcher_find_program(struct error *error)
{
	return xstrdup(HELPER_NAME);
}

/* Each packet comes after its length, in two bytes. */
static void send_picture(int socket)
{
	const uint8_t *bytes = picture.iov_base;
	for (size_t at = 2, size; at < picture.iov_len; at += size + 2) {
		size = MIN((size_t)(bytes[at - 2] | bytes[at - 1] << 8), picture.iov_len - at);
		packet_send(socket, bytes + at, size, NULL, 0, MSG_DONTWAIT);
	}
	shutdown(socket, SHUT_RDWR);
}

static void send_reply(int socket, enum action action, struct reply reply)
{
	struct record record = { .action = action };
	memcpy(record.bytes, &reply, sizeof(reply));
	send_record(socket, &record);
}

static void send_frame(int socket, int64_t start, int64_t end, uint32_t slot)
{
	struct reply_frame frame = {
		start,      end,         .slot = slot,          .format = BUFFER_XRGB8888,
		.width = 8, .height = 8, .planes[0].stride = 32
	};
	send_reply(socket, SEND_WITH_MEMORY, (struct reply){ REPLY_FRAME, .frame = frame });
}

static void answer_plainly(const struct job *job, int end)
{
	static const int16_t silence[SOUND_RATE / 1000 * LAP_MS * SOUND_CHANNELS];
	struct reply_info info = { { 0, LAP_MS * NS_PER_MS }, 8, 8, true };
	if (job->type == JOB_PROBE_VIDEO || job->type == JOB_PROBE_SOUND)
		send_reply(end, SEND, (struct reply){ REPLY_INFO, .info = info });
	if (job->type == JOB_PROBE_VIDEO)
		send_frame(end, 0, info.timeline.duration, NO_SLOT);
	else if (job->type == JOB_VIDEO)
		send_frame(end, job->position, MAX_MEDIA_TIME, 0);
	else if (job->type == JOB_SOUND)
		REQUIRE(write(end, silence, sizeof(silence)) > 0);
}

void media_hang_up(void)
{
	if (channel >= 0)
		close(channel);
	channel = -1;
}

bool __wrap_launcher_submit(const struct job *job, int file, int end, struct error *error)
{
	if (picture.iov_base) {
		send_picture(end);
	} else if (!records) {
		answer_plainly(job, end);
	} else if (job->type == JOB_PROBE_VIDEO) {
		send_record(end, &records[0]);
		send_record(end, &records[1]);
	}
	if (job->type == JOB_VIDEO) {
		media_hang_up();
		channel = dup(end);
	}
	return true;
}

static void read_pixels(const struct pixel_buffer *frame)
{
	REQUIRE(pixel_buffer_fits(frame, MEMORY_SIZE) && frame->format != BUFFER_INDEXED8);
	REQUIRE(frame->data[0] == 0 && frame->data[MEMORY_SIZE - 1] == 0);
}

static bool get_frame(struct video_stream *stream, const struct record *record)
{
	int64_t position, until;
	memcpy(&position, record->bytes, sizeof(position));
	position = CLAMP(position, 0, MAX_MEDIA_TIME / 2);
	struct pixel_buffer *frame;
	enum stream_answer answer =
		video_stream_get(stream, position, &frame, &until, &(struct error){ 0 });
	REQUIRE(answer != STREAM_READY || (frame && until > position));
	if (frame)
		read_pixels(frame);
	return answer == STREAM_READY;
}

static void ignore_change(void *data)
{
}

/* Returns whether the last frame that was asked for was there. */
static bool play(struct media *media, size_t count)
{
	REQUIRE(media->duration > 0 && media->width > 0 && media->height > 0);
	read_pixels(media->first_frame);
	sd_event *loop;
	REQUIRE(sd_event_new(&loop) >= 0);
	struct video_stream *stream = video_stream_create(loop, media, ignore_change, NULL);
	bool has_frame = false;
	for (const struct record *record = records + 2; record < records + count; record++) {
		if (record->action % ACTIONS == GET)
			has_frame = get_frame(stream, record);
		else if (record->action % ACTIONS == REST)
			video_stream_rest(stream);
		else if (channel >= 0)
			send_record(channel, record);
		sd_event_run(loop, 0);
	}
	video_stream_destroy(stream);
	sd_event_unref(loop);
	return has_frame;
}

bool fuzz_decoded(const uint8_t *bytes, size_t size)
{
	picture = (struct iovec){ (void *)bytes, size };
	files_set_input((const uint8_t *)"<svg", 4);
	bool is_taken = files_input_decodes(&image_decoder, ASSET_IMAGE);
	files_set_input((const uint8_t *)"BM", 2);
	is_taken &= files_input_decodes(&image_decoder, ASSET_IMAGE);
	files_input_decodes(&palette_decoder, ASSET_PALETTE);
	picture.iov_base = NULL;
	return is_taken;
}

bool fuzz_media(const uint8_t *bytes, size_t size)
{
	size_t count = size / sizeof(*records);
	if (count < 2)
		return false;
	records = (const struct record *)bytes;
	struct media *media =
		media_open(files_set_input(bytes, size), MEDIA_VIDEO, NULL, &(struct error){ 0 });
	bool has_played = media && play(media, count);
	resource_unref((struct resource *)media);
	media_hang_up();
	records = NULL;
	return has_played;
}
