/* libpng does not know APNG, so each frame is put together as a still PNG for it. */
#include "asset/picture/png_animation.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "asset/picture/animation.h"

#define CHUNK_OVERHEAD 12
#define SEQUENCE_SIZE 4
#define CONTROL_SIZE 26
#define HEADER_SIZE 13
#define MAX_APNG_SIZE (256 << 20)

enum disposal {
	DISPOSE_NOT,
	DISPOSE_TO_CLEAR,
	DISPOSE_TO_PREVIOUS,
};

struct frame {
	uint32_t width, height, x, y; /* `width` is 0 before the first */
	int64_t delay;
	uint8_t disposal;
	bool blends;
};

struct animation {
	const struct asset_input *input;
	struct picture *picture;
	struct error *error;
	struct picture_header header;
	int frames_read;
	struct frame frame;
	struct color *canvas, *before, *patch;

	/* The frame as a file, which is never longer than the whole one. */
	uint8_t *still;
	size_t still_size, shared_size; /* the latter is of what every frame starts with */
};

static bool refuse(const struct animation *animation, const char *why)
{
	return error_set(animation->error, "a damaged PNG picture: %s", why);
}

/* Puts a chunk's length, type and checksum around its data. */
static void wrap_chunk(uint8_t *chunk, const char *type, uint32_t size)
{
	png_save_uint_32(chunk, size);
	memcpy(chunk + 4, type, 4);
	png_save_uint_32(chunk + 8 + size, (uint32_t)crc32(0, chunk + 4, 4 + size));
}

/* Adds its data to the still as a chunk of `type`, without the first `skipped` bytes. */
static bool copy_chunk(struct animation *animation, const struct png_chunk *chunk, const char *type,
                       uint32_t skipped)
{
	uint8_t *to = animation->still + animation->still_size;
	if (chunk->size < skipped || !png_read_chunk(animation->input, chunk, to + 8 - skipped))
		return refuse(animation, "a chunk has a wrong checksum");
	wrap_chunk(to, type, chunk->size - skipped);
	animation->still_size += CHUNK_OVERHEAD + chunk->size - skipped;
	return true;
}

static bool decode_patch(struct animation *animation)
{
	const struct frame *frame = &animation->frame;
	uint8_t *header = animation->still + PNG_SIGNATURE_SIZE;
	png_save_uint_32(header + 8, frame->width);
	png_save_uint_32(header + 12, frame->height);
	wrap_chunk(header, "IHDR", HEADER_SIZE);
	wrap_chunk(animation->still + animation->still_size, "IEND", 0);

	png_image image = { .version = PNG_IMAGE_VERSION };
	if (!png_image_begin_read_from_memory(&image, animation->still,
	                                      animation->still_size + CHUNK_OVERHEAD))
		return refuse(animation, image.message);
	image.format = PNG_FORMAT_RGBA;
	image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
	return png_image_finish_read(&image, NULL, animation->patch, 0, NULL) ||
	       refuse(animation, image.message);
}

/* All have straight alpha. */
static struct color blend(struct color over, struct color under)
{
	if (over.a == 0 || over.a == 255)
		return over.a ? over : under;
	unsigned top = over.a * 255u, bottom = under.a * (255u - over.a), sum = top + bottom;
	return (struct color){ (uint8_t)((over.r * top + under.r * bottom + sum / 2) / sum),
		               (uint8_t)((over.g * top + under.g * bottom + sum / 2) / sum),
		               (uint8_t)((over.b * top + under.b * bottom + sum / 2) / sum),
		               (uint8_t)((sum + 127) / 255) };
}

/* Puts as many pixels as the frame has in its place on the canvas. NULL is clear. */
static void paint(struct animation *animation, const struct color *from, bool blends)
{
	const struct frame *frame = &animation->frame;
	for (size_t y = 0; y < frame->height; y++) {
		struct color *to =
			animation->canvas + (frame->y + y) * animation->header.width + frame->x;
		for (size_t x = 0; x < frame->width; x++) {
			struct color color = from ? *from++ : (struct color){ 0 };
			to[x] = blends ? blend(color, to[x]) : color;
		}
	}
}

static bool hand_over(struct animation *animation)
{
	size_t width = animation->header.width;
	struct picture_row row = { (uint8_t *)animation->patch, .step = 1, .count = (int)width };
	for (; row.y < (int)animation->header.height; row.y++) {
		memcpy(row.pixels, animation->canvas + (size_t)row.y * width, 4 * width);
		if (!picture_add_row(animation->picture, &row, animation->error))
			return false;
	}
	return picture_end_frame(animation->picture, animation->frame.delay, animation->error);
}

static bool finish_frame(struct animation *animation)
{
	const struct frame *frame = &animation->frame;
	if (!frame->width)
		return true;
	size_t size = 4 * (size_t)animation->header.width * animation->header.height;
	if (!decode_patch(animation))
		return false;
	if (frame->disposal == DISPOSE_TO_PREVIOUS)
		memcpy(animation->before, animation->canvas, size);
	paint(animation, animation->patch, frame->blends);
	if (!hand_over(animation))
		return false;
	if (frame->disposal == DISPOSE_TO_PREVIOUS)
		SWAP(animation->before, animation->canvas);
	else if (frame->disposal == DISPOSE_TO_CLEAR)
		paint(animation, NULL, false);
	animation->frames_read++;
	return true;
}

static bool begin_frame(struct animation *animation, const struct png_chunk *chunk)
{
	uint8_t bytes[CONTROL_SIZE];
	if (chunk->size != sizeof(bytes) || !png_read_chunk(animation->input, chunk, bytes))
		return refuse(animation, "a chunk has a wrong checksum");
	int per_second = png_get_uint_16(bytes + 22);
	struct frame frame = {
		.width = png_get_uint_32(bytes + 4),
		.height = png_get_uint_32(bytes + 8),
		.x = png_get_uint_32(bytes + 12),
		.y = png_get_uint_32(bytes + 16),
		.delay = animation_delay(png_get_uint_16(bytes + 20) * NS_PER_SECOND /
		                         (per_second ? per_second : 100)),
		.disposal = bytes[24],
		.blends = bytes[25],
	};
	if (!frame.width || !frame.height ||
	    (uint64_t)frame.x + frame.width > animation->header.width ||
	    (uint64_t)frame.y + frame.height > animation->header.height)
		return refuse(animation, "a frame lies outside it");
	animation->frame = frame;
	animation->still_size = animation->shared_size;
	return true;
}

static bool read_chunk(struct animation *animation, const struct png_chunk *chunk)
{
	if (png_chunk_is(chunk, "fcTL") || png_chunk_is(chunk, "IEND")) {
		if (!finish_frame(animation))
			return false;
		if (animation->frames_read == animation->header.frames)
			return true;
		return png_chunk_is(chunk, "fcTL") ? begin_frame(animation, chunk)
		                                   : refuse(animation, "frames are missing");
	}
	/* The still picture is a frame only if it comes after the first one's control. */
	if (png_chunk_is(chunk, "IDAT") || png_chunk_is(chunk, "fdAT"))
		return !animation->frame.width ||
		       copy_chunk(animation, chunk, "IDAT",
		                  png_chunk_is(chunk, "fdAT") ? SEQUENCE_SIZE : 0);
	if (png_chunk_is(chunk, "IHDR") || png_chunk_is(chunk, "PLTE") ||
	    png_chunk_is(chunk, "tRNS")) {
		bool ok = copy_chunk(animation, chunk, chunk->type, 0);
		animation->shared_size = animation->still_size;
		return ok;
	}
	return true;
}

static bool read_chunks(struct animation *animation)
{
	memcpy(animation->still, "\x89PNG\r\n\x1a\n", PNG_SIGNATURE_SIZE);
	struct png_chunk chunk = { 0 };
	while (animation->frames_read < animation->header.frames) {
		if (!png_next_chunk(animation->input, &chunk))
			return error_set(animation->error,
			                 "a truncated PNG picture: the file ends after %jd bytes",
			                 (intmax_t)animation->input->size);
		if (!read_chunk(animation, &chunk))
			return false;
	}
	return true;
}

bool png_read_animation(struct picture *picture, const struct asset_input *input,
                        struct picture_header header, const struct png_extras *extras,
                        struct error *error)
{
	if (input->size > MAX_APNG_SIZE)
		return error_set(error, "an animated PNG may be at most %d MiB long",
		                 MAX_APNG_SIZE >> 20);
	if (!animation_describe(&header, extras->frames, extras->plays, error))
		return false;
	size_t area = (size_t)header.width * header.height;
	size_t room = (size_t)input->size + CHUNK_OVERHEAD;
	header.in_order = true;
	header.memory = 3 * area * sizeof(struct color) + room;
	if (!picture_begin(picture, &header, error))
		return false;
	png_read_profile(picture, input, extras);

	struct animation animation = {
		.input = input,
		.picture = picture,
		.error = error,
		.header = header,
		.canvas = calloc(area, sizeof(struct color)),
		.before = calloc(area, sizeof(struct color)),
		.patch = calloc(area, sizeof(struct color)),
		.still = calloc(room, 1),
		.still_size = PNG_SIGNATURE_SIZE,
		.shared_size = PNG_SIGNATURE_SIZE,
	};
	bool ok = animation.canvas && animation.before && animation.patch && animation.still
	                  ? read_chunks(&animation)
	                  : error_set(error, "not enough memory to read a PNG picture");
	free(animation.canvas);
	free(animation.before);
	free(animation.patch);
	free(animation.still);
	return ok;
}
