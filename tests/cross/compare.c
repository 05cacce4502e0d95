/* Seeded comparisons with the oracle, in buffers that touch an inaccessible page. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/util.h"
#include "kernels.h"
#include "pixel/word.h"

#define TRIALS 1500
#define FORMATS 4
#define ARENA_SIZE ((size_t)64 * 1024) /* a multiple of every page size */
#define MARGIN 64                      /* bytes each side of a buffer that must not change */

static const enum scanstage_format formats[] = { 0, 1, 2, SCANSTAGE_FORMAT_GREY8 };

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
	uint8_t *start;
	size_t size;
};

/* Puts noise against either guard or at an odd address near one, with packed or padded rows. */
static struct placed place(unsigned short seed[3], uint8_t *arena, int width, int height)
{
	enum scanstage_format format = formats[random_below(seed, FORMATS)];
	size_t row_size = (size_t)width * pixel_size(format);
	size_t stride = row_size + (size_t)(random_below(seed, 2) ? random_below(seed, 40) : 0);
	size_t extent = stride * (size_t)(height - 1) + row_size;
	size_t gap = (size_t)(random_below(seed, 3) ? 0 : random_below(seed, MARGIN));
	bool at_end = random_below(seed, 2);

	struct placed placed = { .size = gap + extent + MARGIN };
	placed.start = at_end ? arena + ARENA_SIZE - placed.size : arena;
	placed.buffer = (struct scanstage_buffer){
		placed.start + (at_end ? MARGIN : gap), width, height, stride, format, NULL
	};
	uint32_t noise = (uint32_t)nrand48(seed);
	for (size_t i = 0; i < placed.size; i++) {
		noise = noise * 1664525 + 1013904223;
		placed.start[i] = (uint8_t)(noise >> 24);
	}
	return placed;
}

static struct scanstage_buffer duplicate(const struct placed *placed, uint8_t *memory)
{
	struct scanstage_buffer copy = placed->buffer;
	copy.pixels = memory + ((uint8_t *)copy.pixels - placed->start);
	memcpy(memory, placed->start, placed->size);
	return copy;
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
	return frame;
}

/* Writes one frame to a second buffer of any format, then applies it in place. */
static bool trial_matches(unsigned short seed[3], enum scanstage_transition_type type,
                          uint8_t *from_arena, uint8_t *to_arena)
{
	static uint8_t expected_from[ARENA_SIZE], expected_to[ARENA_SIZE];

	bool wide = random_below(seed, 10) == 0;
	int width = 1 + random_below(seed, wide ? 1300 : 100);
	int height = 1 + random_below(seed, wide ? 4 : 24);
	struct frame frame = random_frame(seed, type, width, height);
	struct placed from = place(seed, from_arena, width, height);
	struct placed to = place(seed, to_arena, width, height);

	struct scanstage_buffer result = duplicate(&from, expected_from);
	struct scanstage_buffer converted = duplicate(&to, expected_to);
	oracle_apply(&frame, &result);
	pixel_convert(&converted, &result);

	struct scanstage_transition transition = frame_transition(&frame);
	bool written = scanstage_transition_write(&transition, &to.buffer, &from.buffer);
	scanstage_transition_apply(&transition, &from.buffer);
	if (written && memcmp(to.start, expected_to, to.size) == 0 &&
	    memcmp(from.start, expected_from, from.size) == 0)
		return true;
	fprintf(stderr, "%dx%d, format %d to %d, direction %d at %d/256, centre %d,%d, wipe %d\n",
	        width, height, from.buffer.format, to.buffer.format, frame.direction,
	        frame.position, frame.center_x, frame.center_y, frame.wipe);
	return false;
}

static bool trials_match(enum scanstage_transition_type type)
{
	unsigned short seed[3] = { 1, 2, (unsigned short)type };
	uint8_t *from_arena = arena_create();
	uint8_t *to_arena = arena_create();
	bool matches = true;
	for (int trial = 0; trial < TRIALS && matches; trial++)
		matches = trial_matches(seed, type, from_arena, to_arena);
	arena_destroy(from_arena);
	arena_destroy(to_arena);
	return matches;
}

bool test_fades_between_guards(void)
{
	return trials_match(SCANSTAGE_TRANSITION_FADE);
}

bool test_irises_between_guards(void)
{
	return trials_match(SCANSTAGE_TRANSITION_IRIS);
}

bool test_wipes_between_guards(void)
{
	return trials_match(SCANSTAGE_TRANSITION_WIPE);
}

static uint32_t ramp(enum scanstage_format format, uint32_t level)
{
	if (format == SCANSTAGE_FORMAT_RGB565)
		return level % 32 << 11 | level % 64 << 5 | level % 32;
	return level * 0x01010101;
}

/* Every value of every channel, at even and odd places, by every factor. */
static bool fade_matches(enum scanstage_format format, int position)
{
	enum {
		WIDTH = 512
	};
	uint8_t actual[WIDTH * 4], expected[WIDTH * 4];
	size_t size = WIDTH * pixel_size(format);
	for (uint32_t x = 0; x < WIDTH; x++)
		pixel_store(actual, x, format, ramp(format, x / 2));
	memcpy(expected, actual, size);

	struct frame frame = { .direction = SCANSTAGE_IN, .position = position };
	struct scanstage_transition transition = frame_transition(&frame);
	scanstage_transition_apply(
		&transition, &(struct scanstage_buffer){ actual, WIDTH, 1, size, format, NULL });
	oracle_apply(&frame, &(struct scanstage_buffer){ expected, WIDTH, 1, size, format, NULL });
	return memcmp(actual, expected, size) == 0;
}

bool test_every_fade_value(void)
{
	for (int format = 0; format < FORMATS; format++) {
		for (int position = 0; position <= 256; position++) {
			if (!fade_matches(formats[format], position)) {
				fprintf(stderr, "format %d, factor %d\n", format, position);
				return false;
			}
		}
	}
	return true;
}
