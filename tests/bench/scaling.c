/* A scrolling 320x240 stage at 1080p, against SDL2 drawing and enlarging the same scene. */
#include <stdlib.h>

#include "bench.h"
#include "rivals.h"
#include "scene/nodes/sprite.h"

#define WIDTH 320
#define HEIGHT 240
#define SCREEN_WIDTH 1920
#define SCREEN_HEIGHT 1080
#define SCALE 4
#define LAYERS 4
#define COINS 20
#define COIN_SIDE 16
#define SPRITES (2 * LAYERS + COINS)
#define ROUNDS 40

static const int layer_heights[LAYERS] = { HEIGHT, 80, 88, 40 }, layer_tops[] = { 0, 92, 112, 200 };
static struct image *images[LAYERS + 1]; /* the last is the coin */

struct ours {
	int frame;
	struct compositor compositor;
	struct stage *stage;
};

struct theirs {
	int frame;
	struct peer peer;
	SDL_Texture *canvas, *textures[LENGTH(images)];
};

/* All but the sky have a ragged, clear top. */
static void create_images(void)
{
	unsigned short seed[3] = { 0 };
	for (int i = 0; i <= LAYERS; i++) {
		struct image *image = images[i] = i < LAYERS ? image_create(WIDTH, layer_heights[i])
		                                             : image_create(COIN_SIDE, COIN_SIDE);
		for (int x = 0; x < image->width; x++) {
			int top = i ? (int)(nrand48(seed) % (image->height / 2)) : 0;
			for (int y = top; y < image->height; y++)
				for (int k = 0; k < 4; k++)
					image->pixels[4 * (y * image->width + x) + k] =
						k < 3 ? (uint8_t)nrand48(seed) : 255;
		}
	}
}

/* Each layer is two sprites side by side. */
static int image_of(int sprite)
{
	return MIN(sprite / 2, LAYERS);
}

static SDL_Rect place(int sprite, int frame)
{
	int layer = image_of(sprite), coin = sprite - 2 * LAYERS;
	if (layer == LAYERS)
		return (SDL_Rect){ coin * COIN_SIDE, (coin * 37 + frame) % 200, COIN_SIDE,
			           COIN_SIDE };
	return (SDL_Rect){ sprite % 2 * WIDTH - frame * (layer + 1) % WIDTH, layer_tops[layer],
		           WIDTH, layer_heights[layer] };
}

static void init_ours(struct ours *ours, sd_event *loop, enum scanstage_format format,
                      enum scaling scaling)
{
	ours_init(&ours->compositor, loop,
	          &(struct screen_settings){ .output = { .width = SCREEN_WIDTH,
	                                                 .height = SCREEN_HEIGHT,
	                                                 .format = format },
	                                     .scaling = scaling });
	ours->stage = stage_create(&stage_type, "scroller", WIDTH, HEIGHT);
	for (int i = 0; i < SPRITES; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		struct sprite *sprite = object_add(&ours->stage->object, &sprite_type.base, name);
		sprite->image.content = resource_ref(&images[image_of(i)]->resource);
	}
}

static void draw_ours(void *data)
{
	struct ours *ours = data;
	int index = 0;
	ours->frame++;
	list_for_each(struct node, node, &ours->stage->object.children, object.link) {
		if (node->object.type->kind != OBJECT_NODE)
			continue;
		SDL_Rect at = place(index++, ours->frame);
		node->x = at.x;
		node->y = at.y;
	}
	ours_draw(&ours->compositor, ours->stage);
}

static void init_theirs(struct theirs *theirs)
{
	peer_init(&theirs->peer, "opengles2", SCREEN_WIDTH, SCREEN_HEIGHT);
	for (size_t i = 0; i < LENGTH(images); i++)
		theirs->textures[i] = peer_create_texture(&theirs->peer, images[i]);
	theirs->canvas = SDL_CreateTexture(theirs->peer.renderer, SDL_PIXELFORMAT_ARGB8888,
	                                   SDL_TEXTUREACCESS_TARGET, WIDTH, HEIGHT);
}

/* As a pixel-art game does: into a small target, which is then copied with no blending. */
static void queue_theirs(struct theirs *theirs, int frame)
{
	SDL_Renderer *renderer = theirs->peer.renderer;
	peer_begin_frame(&theirs->peer);
	SDL_SetRenderTarget(renderer, theirs->canvas);
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, frame);
		SDL_RenderCopy(renderer, theirs->textures[image_of(i)], NULL, &at);
	}
	SDL_SetRenderTarget(renderer, NULL);
	SDL_RenderCopy(renderer, theirs->canvas, NULL,
	               &(SDL_Rect){ (SCREEN_WIDTH - SCALE * WIDTH) / 2,
	                            (SCREEN_HEIGHT - SCALE * HEIGHT) / 2, SCALE * WIDTH,
	                            SCALE * HEIGHT });
}

static void draw_theirs(void *data)
{
	struct theirs *theirs = data;
	queue_theirs(theirs, ++theirs->frame);
	peer_end_frame(&theirs->peer);
}

static bool compare(struct theirs *theirs, sd_event *loop, enum scanstage_format format,
                    enum scaling scaling)
{
	struct ours ours = { 0 };
	init_ours(&ours, loop, format, scaling);
	struct bench_job jobs[] = { { .run = draw_ours, .data = &ours },
		                    { .run = draw_theirs, .data = theirs } };
	bench_measure(jobs, LENGTH(jobs), ROUNDS);
	queue_theirs(theirs, ours.frame);
	peer_check_frame(&theirs->peer, &ours.compositor,
	                 format == SCANSTAGE_FORMAT_RGB565 ? 5 : 1);
	object_unref(&ours.stage->object);
	compositor_finish(&ours.compositor);

	char what[64];
	snprintf(what, sizeof(what), "scrolling at 1080p, %s, %s, over SDL2",
	         format == SCANSTAGE_FORMAT_RGB565 ? "RGB565" : "XRGB8888",
	         scaling == SCALING_GPU ? "gpu" : "auto");
	return bench_at_most(what, &jobs[0], &jobs[1], scaling == SCALING_GPU ? 1 : 0.2);
}

int main(void)
{
	static struct theirs theirs;
	create_images();
	init_theirs(&theirs);
	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		fail("cannot make an event loop");

	bool met = true;
	for (enum scaling scaling = SCALING_AUTO; scaling <= SCALING_GPU; scaling++) {
		met &= compare(&theirs, loop, SCANSTAGE_FORMAT_RGB565, scaling);
		met &= compare(&theirs, loop, SCANSTAGE_FORMAT_XRGB8888, scaling);
	}
	for (size_t i = 0; i < LENGTH(images); i++)
		resource_unref(&images[i]->resource);
	sd_event_unref(loop);
	SDL_Quit();
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
