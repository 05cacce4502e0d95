/* Seeded comparisons with the oracle, in buffers that touch an inaccessible page. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/util.h"
#include "kernels.h"
#include "pixel/word.h"

#define TRIALS 400
#define FORMATS 5
#define ARENA_SIZE ((size_t)64 * 1024) /* a multiple of every page size */
#define MARGIN 64                      /* bytes each side of a buffer that must not change */

static int random_below(unsigned short seed[3], int limit)
{
	return (int)(nrand48(seed) % limit);
}

static uint8_t *arena_create(void)
{
	uint8_t *pages = mmap(NULL, 3 * ARENA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED ||
	    mprotect(pages + ARENA_SIZE, ARENA_SIZE, PROT_READ | PROT_WRITE) < 0) {
		perror("guard pages");
		exit(EXIT_FAILURE);
	}
	return pages + ARENA_SIZE;
}

static void arena_destroy(uint8_t *arena)
{
	munmap(arena - ARENA_SIZE, 3 * ARENA_SIZE);
}

/* A buffer within an arena, and the bytes around it. */
struct placed {
	struct scanstage_buffer buffer;
	struct scanstage_palette palette;
	uint8_t *arena, *start;
	size_t size;
};

/* Puts noise against either guard or at an odd address near one, with packed or padded rows. */
static void place(struct placed *placed, unsigned short seed[3], int width, int height,
                  enum scanstage_format format)
{
	size_t row_size = (size_t)width * pixel_size(format);
	size_t stride = row_size + (size_t)(random_below(seed, 2) ? random_below(seed, 40) : 0);
	size_t extent = stride * (size_t)(height - 1) + row_size;
	size_t gap = (size_t)(random_below(seed, 3) ? 0 : random_below(seed, MARGIN));
	bool at_end = random_below(seed, 2);

	placed->size = gap + extent + MARGIN;
	placed->start = at_end ? placed->arena + ARENA_SIZE - placed->size : placed->arena;
	placed->buffer = (struct scanstage_buffer){ placed->start + (at_end ? MARGIN : gap),
		                                    width,
		                                    height,
		                                    stride,
		                                    format,
		                                    &placed->palette };
	uint32_t noise = (uint32_t)nrand48(seed);
	for (size_t i = 0; i < placed->size; i++) {
		noise = noise * 1664525 + 1013904223;
		placed->start[i] = (uint8_t)(noise >> 24);
	}
	placed->palette.count = 1 + random_below(seed, random_below(seed, 8) ? 16 : 256);
	for (size_t i = 0; i < LENGTH(placed->palette.colors); i++) {
		noise = noise * 1664525 + 1013904223;
		placed->palette.colors[i] = noise >> 8;
	}
}

static int random_center(unsigned short seed[3], int length)
{
	switch (random_below(seed, 12)) {
	case 0:
		return INT_MIN;
	case 1:
		return INT_MAX;
	case 2:
		return (int)jrand48(seed);
	case 3:
	case 4:
		return random_below(seed, 9 * length) - 4 * length;
	default:
		return random_below(seed, length);
	}
}

static struct frame random_frame(unsigned short seed[3], enum scanstage_transition_type type,
                                 int width, int height)
{
	static const int ends[] = { 0, 1, 255, 256 };
	struct frame frame = { .type = type };
	frame.direction = random_below(seed, 2);
	frame.position =
		random_below(seed, 5) ? random_below(seed, 257) : ends[random_below(seed, 4)];
	frame.center_x = random_center(seed, width);
	frame.center_y = random_center(seed, height);
	frame.wipe = random_below(seed, 4);
	frame.color = random_below(seed, 2) ? (uint32_t)random_below(seed, 1 << 24) : 0;
	frame.side = random_below(seed, 4);
	frame.cell_x = random_below(seed, 40) - 20;
	frame.cell_y = random_below(seed, 40) - 20;
	frame.cell_width = 1 + random_below(seed, 4);
	frame.cell_height = 1 + random_below(seed, 4);
	frame.size = 1 + random_below(seed, 12);
	frame.softness = random_below(seed, 3) ? random_below(seed, 257) : 0;
	return frame;
}

/* Whether the library leaves `to`, its surroundings and its palette as the oracle says. */
static bool write_matches(const struct frame *frame, const struct placed *to,
                          const struct scanstage_buffer *old_picture,
                          const struct scanstage_buffer *new_picture)
{
	static uint8_t result_memory[ARENA_SIZE], expected_memory[ARENA_SIZE];
	struct scanstage_palette result_palette, expected_palette = to->palette;
	const struct scanstage_buffer *picture = old_picture ? old_picture : new_picture;
	struct scanstage_buffer result = *picture, expected = to->buffer;
	result.pixels = result_memory;
	result.palette = &result_palette;
	expected.pixels = expected_memory + ((uint8_t *)expected.pixels - to->start);
	expected.palette = &expected_palette;
	memcpy(expected_memory, to->start, to->size);
	oracle_write(frame, &result, old_picture, new_picture);
	pixel_convert(&expected, &result);

	struct scanstage_transition transition = frame_transition(frame);
	bool written = old_picture && new_picture
	                       ? scanstage_transition_write_between(&transition, &to->buffer,
	                                                            old_picture, new_picture)
	                       : scanstage_transition_write(&transition, &to->buffer, picture);
	if (written && memcmp(to->start, expected_memory, to->size) == 0 &&
	    memcmp(&to->palette, &expected_palette, sizeof(expected_palette)) == 0)
		return true;
	fprintf(stderr, "%dx%d, format %d to %d, %s%s, direction %d at %d/256\n", result.width,
	        result.height, result.format, expected.format,
	        old_picture && new_picture ? "two pictures" : "one picture",
	        picture == &to->buffer ? " in place" : "", frame->direction, frame->position);
	return false;
}

enum {
	TO,
	OLD,
	NEW,
	MASK,
	BUFFERS
};

/* One frame between two pictures and against the cover, to a buffer of any format and in place. */
static bool trial_matches(unsigned short seed[3], enum scanstage_transition_type type,
                          struct placed placed[BUFFERS])
{
	bool wide = random_below(seed, 30) == 0;
	int width = 1 + random_below(seed, wide ? 5000 : 100);
	int height = 1 + random_below(seed, wide ? 3 : 16);
	enum scanstage_format format = random_below(seed, FORMATS);
	place(&placed[TO], seed, width, height,
	      random_below(seed, 2) ? (int)format : random_below(seed, FORMATS));
	place(&placed[OLD], seed, width, height, format);
	place(&placed[NEW], seed, width, height, format);
	place(&placed[MASK], seed, width, height, SCANSTAGE_FORMAT_GREY8);
	struct frame frame = random_frame(seed, type, width, height);
	frame.mask = &placed[MASK].buffer;

	const struct scanstage_buffer *old_picture = &placed[OLD].buffer,
				      *new_picture = &placed[NEW].buffer;
	bool out = frame.direction == SCANSTAGE_OUT;
	return write_matches(&frame, &placed[TO], old_picture, new_picture) &&
	       write_matches(&frame, &placed[TO], out ? old_picture : NULL,
	                     out ? NULL : new_picture) &&
	       write_matches(&frame, &placed[out ? OLD : NEW], out ? old_picture : NULL,
	                     out ? NULL : new_picture) &&
	       (type != SCANSTAGE_TRANSITION_CROSSFADE ||
	        write_matches(&frame, &placed[OLD], old_picture, new_picture));
}

bool test_between_guards(enum scanstage_transition_type type)
{
	unsigned short seed[3] = { 1, 2, (unsigned short)type };
	struct placed placed[BUFFERS];
	for (int i = 0; i < BUFFERS; i++)
		placed[i].arena = arena_create();
	bool matches = true;
	for (int trial = 0; trial < TRIALS && matches; trial++)
		matches = trial_matches(seed, type, placed);
	for (int i = 0; i < BUFFERS; i++)
		arena_destroy(placed[i].arena);
	return matches;
}

static uint32_t ramp(enum scanstage_format format, uint32_t level)
{
	if (format == SCANSTAGE_FORMAT_RGB565)
		return level % 32 << 11 | level % 64 << 5 | level % 32;
	return level * 0x01010101;
}

/* Every value of every channel, at even and odd places, to black and to its opposite. */
static bool blends_match(enum scanstage_format format, int position)
{
	enum {
		WIDTH = 512
	};
	uint8_t pixels[3][WIDTH * 4] = { 0 };
	size_t size = WIDTH * pixel_size(format);
	for (uint32_t x = 0; x < WIDTH; x++) {
		pixel_store(pixels[OLD], x, format, ~ramp(format, x / 2));
		pixel_store(pixels[NEW], x, format, ramp(format, x / 2));
	}
	struct placed to = { .buffer = { pixels[TO], WIDTH, 1, size, format, NULL },
		             .start = pixels[TO],
		             .size = size };
	struct scanstage_buffer old_picture = to.buffer, new_picture = to.buffer;
	old_picture.pixels = pixels[OLD];
	new_picture.pixels = pixels[NEW];
	struct frame frame = {
		.direction = SCANSTAGE_IN, .position = position, .cell_width = 1, .cell_height = 1
	};
	return write_matches(&frame, &to, NULL, &new_picture) &&
	       write_matches(&frame, &to, &old_picture, &new_picture);
}

bool test_every_blend_value(void)
{
	for (int format = 0; format < FORMATS; format++) {
		for (int position = 0; position <= 256; position++) {
			if (format != SCANSTAGE_FORMAT_INDEXED8 && !blends_match(format, position))
				return false;
		}
	}
	return true;
}
