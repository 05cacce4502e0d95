/*
 * Half a PNG or a JPEG does not decode. Half a video or a GIF does, and so may a file that was
 * given its full size before its content, as Windows does over Samba.
 */
#include "asset/formats/arrival.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include "asset/access/regular_file.h"
#include "asset/byte_order.h"
#include "asset/picture/picture.h"
#include "base/alloc.h"

#define MAX_BOXES 1000
#define TAIL_SIZE 4096
#define MIN_BLANK_TAIL 64

/* From best to worst. */
enum ending {
	ENDING_GOOD,
	ENDING_OPEN, /* the file does not say where it ends */
	ENDING_ODD,  /* as that of an unfinished file, or of a sloppy one */
	ENDING_CUT,
};

enum writer {
	WRITER_NONE,
	WRITER_UNKNOWN,
	WRITER_PRESENT,
};

/* Only its owner can ask, by a lease. On a network, a lease fails for other reasons too. */
static enum writer find_writer(int descriptor)
{
	/* A writer who comes in this moment causes a signal, so choose one that is ignored. */
	if (file_is_remote(descriptor) || fcntl(descriptor, F_SETSIG, SIGURG) < 0)
		return WRITER_UNKNOWN;
	if (fcntl(descriptor, F_SETLEASE, F_RDLCK) < 0)
		return errno == EAGAIN ? WRITER_PRESENT : WRITER_UNKNOWN;
	fcntl(descriptor, F_SETLEASE, F_UNLCK);
	return WRITER_NONE;
}

/* What lies past the end reads as zeros. */
static void peek(const struct asset_input *input, uint8_t *to, size_t size, uint64_t offset)
{
	struct error ignored;
	memset(to, 0, size);
	asset_read(input, to, size, &(off_t){ (off_t)offset }, &ignored);
}

/* MP4, QuickTime, HEIC and AVIF. */
static enum ending judge_boxes(const struct asset_input *input)
{
	uint64_t size = (uint64_t)input->size, at = 0;
	bool has_fragments = false;
	for (int i = 0; at < size; i++) {
		uint8_t box[16];
		peek(input, box, sizeof(box), at);
		uint64_t length = big_endian(box, 4);
		length = length == 1 ? big_endian(box + 8, 8) : length;
		if (!isalnum(box[4]) || !isalnum(box[5]) || !isalnum(box[6]))
			return ENDING_ODD;
		if (length > size - at)
			return ENDING_CUT;
		if (length < 8 || i == MAX_BOXES)
			return ENDING_OPEN;
		has_fragments |= memcmp(box + 4, "moof", 4) == 0;
		at += length;
	}
	return has_fragments ? ENDING_OPEN : ENDING_GOOD;
}

/* Moves `at` past an EBML element's id and size. Returns the size, or UINT64_MAX for none. */
static uint64_t enter_element(const struct asset_input *input, uint64_t *at)
{
	uint8_t head[12];
	peek(input, head, sizeof(head), *at);
	size_t count = 1;
	while (count < 8 && !(head[4] & 0x100 >> count))
		count++;
	uint64_t mask = (UINT64_C(1) << 7 * count) - 1, size = big_endian(head + 4, count) & mask;
	*at += 4 + count;
	return size == mask ? UINT64_MAX : size;
}

static enum ending judge_matroska(const struct asset_input *input)
{
	uint64_t at = 0, header = enter_element(input, &at);
	if (header > (uint64_t)input->size)
		return ENDING_CUT;
	at += header;
	uint64_t segment = enter_element(input, &at);
	if (segment == UINT64_MAX)
		return ENDING_OPEN;
	return at + segment > (uint64_t)input->size ? ENDING_CUT : ENDING_GOOD;
}

/* AVI and WebP. A long AVI has more parts, and some writers leave out a last byte of padding. */
static enum ending judge_riff(uint64_t length, uint64_t size)
{
	if (length == UINT32_MAX || length + 8 + 1 < size)
		return ENDING_OPEN;
	return length + 8 > size + 1 ? ENDING_CUT : ENDING_GOOD;
}

static enum ending judge_length(const struct asset_input *input, const uint8_t *head)
{
	if (memcmp(head, "\x1a\x45\xdf\xa3", 4) == 0)
		return judge_matroska(input);
	if (memcmp(head, "RIFF", 4) == 0)
		return judge_riff(little_endian(head + 4, 4), (uint64_t)input->size);
	if (memcmp(head + 4, "ftyp", 4) == 0 || picture_is_video(input))
		return judge_boxes(input);
	return ENDING_GOOD;
}

static enum ending judge_tail(const struct asset_input *input, const uint8_t *head)
{
	uint8_t tail[TAIL_SIZE];
	size_t size = (size_t)MIN(input->size, TAIL_SIZE), used = size;
	peek(input, tail, size, (uint64_t)input->size - size);
	while (used > 0 && !tail[used - 1])
		used--;
	uint64_t last = used < 2 ? 0 : big_endian(tail + used - 2, 2);
	if (memcmp(head, "GIF", 3) == 0)
		return last == ';' ? ENDING_GOOD : ENDING_ODD;
	if (size - used < MIN_BLANK_TAIL || (head[0] == 0xff && last == 0xffd9))
		return ENDING_GOOD;
	return memcmp(head, "BM", 2) == 0 ? ENDING_OPEN : ENDING_ODD; /* its rows may be black */
}

static bool is_whole(const struct asset_input *input, const struct stat *file)
{
	uint8_t head[8];
	peek(input, head, sizeof(head), 0);
	enum writer writer = find_writer(input->descriptor);
	enum ending by_length = judge_length(input, head), by_tail = judge_tail(input, head);
	enum ending ending = MAX(by_length, by_tail);
	/* On a board with no battery for its clock, old files may lie in the future. */
	bool is_quiet = llabs((long long)time(NULL) - file->st_ctime) >= MIN_QUIET_SECONDS;
	if (writer == WRITER_PRESENT)
		return ending == ENDING_GOOD && is_quiet;
	return ending == ENDING_GOOD || (ending == ENDING_OPEN && writer == WRITER_NONE) ||
	       (ending != ENDING_CUT && is_quiet);
}

static void destroy(struct resource *resource)
{
	free(resource);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct stat file;
	if (fstat(input->descriptor, &file) < 0) {
		error_format(error, "%s", strerror(errno));
		return NULL;
	}
	struct arrival *arrival = xcalloc(1, sizeof(*arrival));
	arrival->resource = (struct resource){ .references = 1, .destroy = destroy };
	arrival->stamp = file_stamp_of(&file);
	arrival->is_media = picture_has_signature(input);
	arrival->is_whole = arrival->is_media ? is_whole(input, &file) : input->size > 0;
	return &arrival->resource;
}

const struct asset_decoder arrival_decoder = { .decode = decode, .never_cached = true };
