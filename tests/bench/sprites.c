/* Moving sprites against SDL2: the same pictures at the same places, to the last pixel drawn. */
#include <stdlib.h>

#include "bench.h"
#include "rivals.h"
#include "scene/nodes/sprite.h"

#define WIDTH 640
#define HEIGHT 480
#define SPRITES 10000
#define SIDE 16
#define IMAGES 8
#define MAX_DRAW_CALLS 4
#define ROUNDS 20

struct ours {
	int frame;
	struct compositor compositor;
	struct stage *stage;
	struct sprite *sprites[SPRITES];
};

struct theirs {
	int frame;
	struct peer peer;
	SDL_Texture *textures[IMAGES];
};

static struct image *images[IMAGES];
static int image_count; /* in use */
static SDL_Point starts[SPRITES];

static void create_workload(void)
{
	unsigned short seed[3] = { 0 };
	for (int i = 0; i < IMAGES; i++) {
		images[i] = image_create(SIDE, SIDE);
		uint8_t *pixel = images[i]->pixels;
		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++, pixel += 4)
				if (hypot(2 * x + 1 - SIDE, 2 * y + 1 - SIDE) < SIDE)
					for (int k = 0; k < 4; k++)
						pixel[k] = k < 3 ? (uint8_t)nrand48(seed) : 255;
	}
	for (int i = 0; i < SPRITES; i++)
		starts[i] =
			(SDL_Point){ (int)(nrand48(seed) % WIDTH), (int)(nrand48(seed) % HEIGHT) };
}

static SDL_Rect place(int sprite, int frame)
{
	return (SDL_Rect){ (starts[sprite].x + frame * (1 + sprite % 3)) % (WIDTH - SIDE),
		           (starts[sprite].y + frame * (1 + sprite % 2)) % (HEIGHT - SIDE), SIDE,
		           SIDE };
}

static void build_stage(struct ours *ours)
{
	ours->stage = stage_create(&stage_type, "sprites", WIDTH, HEIGHT);
	for (int i = 0; i < SPRITES; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		ours->sprites[i] = object_add(&ours->stage->object, &sprite_type.base, name);
	}
}

static void use_images(struct ours *ours, int count)
{
	image_count = count;
	for (int i = 0; i < SPRITES; i++) {
		struct file_value *image = &ours->sprites[i]->image;
		resource_unref(image->content);
		image->content = resource_ref(&images[i % count]->resource);
	}
}

static void draw_ours(void *data)
{
	struct ours *ours = data;
	ours->frame++;
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, ours->frame);
		ours->sprites[i]->node.x = at.x;
		ours->sprites[i]->node.y = at.y;
	}
	ours_draw(&ours->compositor, ours->stage);
}

static void init_theirs(struct theirs *theirs, const char *driver)
{
	peer_init(&theirs->peer, driver, WIDTH, HEIGHT);
	for (int i = 0; i < IMAGES; i++)
		theirs->textures[i] = peer_create_texture(&theirs->peer, images[i]);
}

static void queue_theirs(struct theirs *theirs, int frame)
{
	peer_begin_frame(&theirs->peer);
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, frame);
		SDL_RenderCopy(theirs->peer.renderer, theirs->textures[i % image_count], NULL, &at);
	}
}

static void draw_theirs(void *data)
{
	struct theirs *theirs = data;
	queue_theirs(theirs, ++theirs->frame);
	peer_end_frame(&theirs->peer);
}

static bool compare(struct ours *ours, struct theirs *gles, struct theirs *software, int count,
                    double target)
{
	use_images(ours, count);
	struct bench_job jobs[] = { { .run = draw_ours, .data = ours },
		                    { .run = draw_theirs, .data = gles },
		                    { .run = draw_theirs, .data = software } };
	bench_measure(jobs, LENGTH(jobs), ROUNDS);
	for (size_t i = 1; i < LENGTH(jobs); i++) {
		struct theirs *theirs = jobs[i].data;
		queue_theirs(theirs, ours->frame);
		peer_check_frame(&theirs->peer, &ours->compositor, 2);
	}

	char what[64];
	snprintf(what, sizeof(what), "sprites of %d image%s, SDL2 opengles2 over ours", count,
	         count > 1 ? "s" : "");
	bool met = bench_at_least(what, &jobs[1], &jobs[0], target);
	unsigned draw_calls = ours->compositor.stats.draw_calls;
	printf("%s  in %u draw calls, at most %d; SDL2's software renderer takes %.4g ms\n",
	       draw_calls <= MAX_DRAW_CALLS ? "ok  " : "MISS", draw_calls, MAX_DRAW_CALLS,
	       jobs[2].seconds * 1e3);
	return met && draw_calls <= MAX_DRAW_CALLS;
}

int main(void)
{
	static struct ours ours;
	static struct theirs gles, software;
	create_workload();
	init_theirs(&software, "software");
	init_theirs(&gles, "opengles2");

	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		fail("cannot make an event loop");
	ours_init(&ours.compositor, loop,
	          &(struct screen_settings){ .output = { .width = WIDTH,
	                                                 .height = HEIGHT,
	                                                 .format = SCANSTAGE_FORMAT_XRGB8888 } });
	build_stage(&ours);
	bool met = compare(&ours, &gles, &software, IMAGES, 3);
	met &= compare(&ours, &gles, &software, 1, 1);

	object_unref(&ours.stage->object);
	for (int i = 0; i < IMAGES; i++)
		resource_unref(&images[i]->resource);
	compositor_finish(&ours.compositor);
	sd_event_unref(loop);
	SDL_Quit();
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
