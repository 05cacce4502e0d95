/* Prints a line for each transition of the library: its settings, and a hash of what it draws. */
#include <scanstage/transition.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	WIDTH = 67,
	HEIGHT = 45,
	STRIDE = 4 * WIDTH + 12
};

struct picture {
	struct scanstage_buffer buffer;
	struct scanstage_palette palette;
	uint8_t pixels[HEIGHT * STRIDE];
};

static uint32_t hash;

static void mix(const void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619;
}

static void mix_picture(const struct picture *picture)
{
	mix(picture->pixels, sizeof(picture->pixels));
	mix(&picture->palette, sizeof(picture->palette));
}

static void paint(struct picture *picture, enum scanstage_format format, unsigned seed)
{
	for (size_t i = 0; i < sizeof(picture->pixels); i++)
		picture->pixels[i] = (uint8_t)rand_r(&seed);
	picture->palette.count = 256;
	for (int i = 0; i < 256; i++)
		picture->palette.colors[i] = rand_r(&seed) & 0xffffff;
	picture->buffer = (struct scanstage_buffer){ picture->pixels, WIDTH,  HEIGHT,
		                                     STRIDE,          format, &picture->palette };
}

static double ease_in(double progress)
{
	return progress * progress;
}

static void set_options(struct scanstage_transition *transition)
{
	scanstage_transition_set_color(transition, 0xb94382);
	scanstage_transition_set_ease(transition, ease_in);
	scanstage_transition_set_side(transition, SCANSTAGE_SIDE_UP);
	scanstage_transition_set_cell(transition, 1, 2, 3, 2);
	scanstage_transition_set_size(transition, 5);
	scanstage_transition_set_softness(transition, 0.4);
	scanstage_transition_set_seed(transition, 7);
	scanstage_transition_set_center(transition, 10, 40);
	scanstage_transition_set_out_center(transition, -5, 12);
	scanstage_transition_set_in_center(transition, 50, 3);
	scanstage_transition_set_wipe(transition, SCANSTAGE_WIPE_SW_NE);
	scanstage_transition_set_hold_frames(transition, 3);
	scanstage_transition_set_sub_step(transition, 16);
}

static void play(struct scanstage_transition *transition, enum scanstage_format format)
{
	static struct picture old, new, screen, mask;
	paint(&old, format, 1);
	paint(&new, format, 2);
	paint(&mask, SCANSTAGE_FORMAT_GREY8, 3);
	scanstage_transition_set_mask(transition, &mask.buffer);
	for (; scanstage_transition_is_active(transition);
	     scanstage_transition_update(transition, 70)) {
		double progress = scanstage_transition_progress(transition);
		mix(&progress, sizeof(progress));
		paint(&screen, format, 4);
		scanstage_transition_apply(transition, &screen.buffer);
		mix_picture(&screen);
		scanstage_transition_write_between(transition, &screen.buffer, &old.buffer,
		                                   &new.buffer);
		mix_picture(&screen);
		paint(&screen, SCANSTAGE_FORMAT_XRGB8888, 4);
		scanstage_transition_write(transition, &screen.buffer, &old.buffer);
		mix_picture(&screen);
	}
}

static void report(enum scanstage_transition_type type, bool has_options, double aspect)
{
	hash = 0;
	for (int format = 0; format <= SCANSTAGE_FORMAT_GREY8; format++) {
		for (int direction = SCANSTAGE_OUT; direction <= SCANSTAGE_IN; direction++) {
			struct scanstage_transition transition;
			scanstage_transition_init(&transition, type, direction, 500);
			if (has_options)
				set_options(&transition);
			scanstage_transition_set_pixel_aspect(&transition, aspect);
			play(&transition, format);
		}
	}
	static const char *const names[] = { "fade",   "iris", "wipe",   "crossfade", "push",
		                             "mosaic", "melt", "fizzle", "blinds",    "mask" };
	printf("%s-%s-%g %08x\n", names[type], has_options ? "options" : "plain", aspect, hash);
}

int main(void)
{
	for (int type = 0; type <= SCANSTAGE_TRANSITION_MASK; type++) {
		report(type, false, 1);
		report(type, true, 1);
		report(type, false, 0.5);
	}
}
