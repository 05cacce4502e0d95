/* The transition kernels against pixman, a loop that tests each pixel, and memcpy. */
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_PIXMAN
#include <pixman.h>
#endif

#include <scanstage/transition.h>

#include "bench.h"
#include "pixel/format.h"

#define ROUNDS 60
/* Frames are repeated up to this many pixels, to time the steady state and not the clock. */
#define PIXELS_A_RUN 9000000

struct trial {
	struct scanstage_transition transition;
	struct scanstage_buffer to, old_picture, new_picture;
	void (*frame)(const struct trial *trial);
#ifdef HAVE_PIXMAN
	pixman_image_t *source, *mask, *target;
#endif
};

static size_t size_of(const struct scanstage_buffer *buffer)
{
	return buffer->stride * (size_t)buffer->height;
}

static struct scanstage_buffer noise_create(int width, int height, enum scanstage_format format)
{
	struct scanstage_buffer buffer = { NULL,   width,
		                           height, (size_t)width * pixel_size(format),
		                           format, NULL };
	uint8_t *bytes = buffer.pixels = aligned_alloc(64, size_of(&buffer));
	if (!bytes)
		abort();
	for (size_t i = 0; i < size_of(&buffer); i++)
		bytes[i] = (uint8_t)(i * 2654435761U >> 13);
	return buffer;
}

/* A transition that is half way out. */
static void trial_init(struct trial *trial, enum scanstage_transition_type type, int width,
                       int height, enum scanstage_format format)
{
	scanstage_transition_init(&trial->transition, type, SCANSTAGE_OUT, 2);
	scanstage_transition_update(&trial->transition, 1);
	trial->to = noise_create(width, height, format);
	trial->old_picture = noise_create(width, height, format);
	trial->new_picture = noise_create(width, height, format);
}

static void trial_finish(struct trial *trial)
{
	free(trial->to.pixels);
	free(trial->old_picture.pixels);
	free(trial->new_picture.pixels);
}

static int repeats(const struct trial *trial)
{
	return MAX(PIXELS_A_RUN / (trial->to.width * trial->to.height), 1);
}

static void run(void *data)
{
	const struct trial *trial = data;
	for (int i = repeats(trial); i > 0; i--)
		trial->frame(trial);
}

/* Times one frame of each, on the same buffers. */
static void race(struct bench_job jobs[2], const struct trial *trial,
                 void (*ours)(const struct trial *), void (*peer)(const struct trial *))
{
	struct trial trials[] = { *trial, *trial };
	trials[0].frame = ours;
	trials[1].frame = peer;
	struct bench_job timed[] = { { .run = run, .data = &trials[0] },
		                     { .run = run, .data = &trials[1] } };
	bench_measure(timed, LENGTH(timed), ROUNDS);
	for (size_t i = 0; i < LENGTH(timed); i++)
		jobs[i] = (struct bench_job){ .seconds = timed[i].seconds / repeats(trial) };
}

static const char *label(const struct trial *trial, const char *what)
{
	static const char *const formats[] = { "RGB565", "RGB332", "XRGB8888" };
	static char text[64];
	snprintf(text, sizeof(text), "%dx%d %s %s", trial->to.width, trial->to.height,
	         formats[trial->to.format], what);
	return text;
}

static void apply(const struct trial *trial)
{
	scanstage_transition_apply(&trial->transition, &trial->to);
}

static void write_one(const struct trial *trial)
{
	scanstage_transition_write(&trial->transition, &trial->to, &trial->old_picture);
}

static void copy(const struct trial *trial)
{
	memcpy(trial->to.pixels, trial->old_picture.pixels, size_of(&trial->to));
}

#ifdef HAVE_PIXMAN
static void crossfade(const struct trial *trial)
{
	scanstage_transition_write_between(&trial->transition, &trial->to, &trial->to,
	                                   &trial->new_picture);
}

static void pixman_over(const struct trial *trial)
{
	pixman_image_composite32(PIXMAN_OP_OVER, trial->source, trial->mask, trial->target, 0, 0, 0,
	                         0, 0, 0, trial->to.width, trial->to.height);
}

static pixman_image_t *wrap(const struct scanstage_buffer *buffer)
{
	return pixman_image_create_bits(
		buffer->format == SCANSTAGE_FORMAT_RGB565 ? PIXMAN_r5g6b5 : PIXMAN_r3g3b2,
		buffer->width, buffer->height, buffer->pixels, (int)buffer->stride);
}

/* Both work in place. Pixman draws half-clear black, or the new picture through a solid mask. */
static bool beats_pixman(enum scanstage_transition_type type, int width, int height,
                         enum scanstage_format format, double target)
{
	bool fades = type == SCANSTAGE_TRANSITION_FADE;
	struct trial trial;
	trial_init(&trial, type, width, height, format);
	pixman_image_t *half = pixman_image_create_solid_fill(&(pixman_color_t){ .alpha = 0x8000 });
	trial.source = fades ? pixman_image_ref(half) : wrap(&trial.new_picture);
	trial.mask = fades ? NULL : half;
	trial.target = wrap(&trial.to);

	struct bench_job jobs[2];
	race(jobs, &trial, fades ? apply : crossfade, pixman_over);
	bool met = bench_at_least(
		label(&trial, fades ? "fade: pixman / ours" : "crossfade: pixman / ours"), &jobs[1],
		&jobs[0], target);
	pixman_image_unref(half);
	pixman_image_unref(trial.source);
	pixman_image_unref(trial.target);
	trial_finish(&trial);
	return met;
}
#else
static bool beats_pixman(enum scanstage_transition_type type, int width, int height,
                         enum scanstage_format format, double target)
{
	printf("skip  %dx%d against pixman: configure did not find libpixman-1-dev\n", width,
	       height);
	return true;
}
#endif

/* The loops are as a careful person would write them: 16-bit pixels, and only `x` in the inner one.
 */
static void loop_iris(const struct trial *trial)
{
	int width = trial->to.width, height = trial->to.height;
	int center_x = width / 2, center_y = height / 2;
	int radius_squared = (center_x * center_x + center_y * center_y) / 2;
	uint16_t *row = trial->to.pixels;
	for (int y = 0; y < height; y++, row += width) {
		int dy_squared = (y - center_y) * (y - center_y);
		for (int x = 0; x < width; x++) {
			if ((x - center_x) * (x - center_x) + dy_squared > radius_squared)
				row[x] = 0;
		}
	}
}

static void loop_wipe(const struct trial *trial)
{
	int width = trial->to.width, height = trial->to.height;
	int front = (width + height) / 2;
	uint16_t *row = trial->to.pixels;
	for (int y = 0; y < height; y++, row += width) {
		for (int x = 0; x < width; x++) {
			int distance = width - 1 - x + y;
			if (distance < front)
				row[x] = 0;
			else if (distance == front)
				row[x] = row[x] >> 1 & 0x7bef;
		}
	}
}

static bool beats_loop(enum scanstage_transition_type type, int width, int height)
{
	bool iris = type == SCANSTAGE_TRANSITION_IRIS;
	void (*loop)(const struct trial *) = iris ? loop_iris : loop_wipe;
	struct trial trial;
	trial_init(&trial, type, width, height, SCANSTAGE_FORMAT_RGB565);
	loop(&trial);
	scanstage_transition_apply(&trial.transition, &trial.old_picture);
	bool same = memcmp(trial.to.pixels, trial.old_picture.pixels, size_of(&trial.to)) == 0;
	if (!same)
		printf("MISS  %s\n", label(&trial, "loop draws another picture"));

	struct bench_job jobs[2];
	race(jobs, &trial, apply, loop);
	bool met = bench_at_least(
		label(&trial, iris ? "iris in place: loop / ours" : "wipe in place: loop / ours"),
		&jobs[1], &jobs[0], 20);
	trial_finish(&trial);
	return same && met;
}

static bool nears_memcpy(enum scanstage_transition_type type, enum scanstage_format format)
{
	static const char *const names[] = { "fade: ours / memcpy", "iris: ours / memcpy",
		                             "wipe: ours / memcpy" };
	struct trial trial;
	trial_init(&trial, type, 1920, 1080, format);
	struct bench_job jobs[2];
	race(jobs, &trial, write_one, copy);
	bool met = bench_at_most(label(&trial, names[type]), &jobs[0], &jobs[1], 1.5);
	trial_finish(&trial);
	return met;
}

int main(void)
{
	static const int sizes[][2] = { { 320, 240 }, { 1920, 1080 } };
	bool met = true;
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		int width = sizes[i][0], height = sizes[i][1];
		met &= beats_pixman(SCANSTAGE_TRANSITION_FADE, width, height,
		                    SCANSTAGE_FORMAT_RGB565, 12);
		met &= beats_pixman(SCANSTAGE_TRANSITION_CROSSFADE, width, height,
		                    SCANSTAGE_FORMAT_RGB565, 15);
		met &= beats_pixman(SCANSTAGE_TRANSITION_FADE, width, height,
		                    SCANSTAGE_FORMAT_RGB332, 50);
		met &= beats_loop(SCANSTAGE_TRANSITION_IRIS, width, height);
		met &= beats_loop(SCANSTAGE_TRANSITION_WIPE, width, height);
	}
	for (int format = SCANSTAGE_FORMAT_RGB565; format <= SCANSTAGE_FORMAT_XRGB8888; format++) {
		for (int type = SCANSTAGE_TRANSITION_FADE; type <= SCANSTAGE_TRANSITION_WIPE;
		     type++)
			met &= nears_memcpy(type, format);
	}
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
