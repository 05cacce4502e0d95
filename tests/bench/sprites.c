/* Moving sprites against SDL2: the same pictures at the same places, to the last pixel drawn. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <SDL.h>
#include <stdlib.h>

#include "bench.h"
#include "frame/painter.h"
#include "scene/sprite.h"

#define WIDTH 640
#define HEIGHT 480
#define SPRITES 10000
#define SIDE 16
#define IMAGES 8
#define MAX_DRAW_CALLS 4
#define ROUNDS 20

struct player {
	int image_count; /* in use */
	int frame;
	uint32_t pixels[WIDTH * HEIGHT];
};

struct ours {
	struct player player;
	struct painter painter;
	struct stage *stage;
	struct sprite *sprites[SPRITES];
};

struct peer {
	struct player player;
	SDL_Window *window;
	SDL_Renderer *renderer;
	SDL_Texture *textures[IMAGES];
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context; /* none for the software renderer */
};

static struct image *images[IMAGES];
static SDL_Point starts[SPRITES];

static void fail(const char *message)
{
	printf("MISS  %s\n", message);
	exit(EXIT_FAILURE);
}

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

static void ours_init(struct ours *ours, sd_event *loop)
{
	struct output_settings settings = { .width = WIDTH,
		                            .height = HEIGHT,
		                            .format = SCANSTAGE_FORMAT_XRGB8888 };
	struct error error;
	painter_init(&ours->painter, &(struct screen_settings){ .format = settings.format });
	struct output *output = output_create_headless(loop, &settings, &error);
	if (!output || !painter_take_output(&ours->painter, output, &error))
		fail(error.message);
	ours->stage = stage_create("sprites", WIDTH, HEIGHT);
	struct object *stage = &ours->stage->object;
	for (int i = 0; i < SPRITES; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		ours->sprites[i] = object_add(stage, &sprite_type.base, name);
	}
}

static void ours_use_images(struct ours *ours, int count)
{
	for (int i = 0; i < SPRITES; i++) {
		struct file_value *image = &ours->sprites[i]->image;
		resource_unref(image->content);
		image->content = &images[i % count]->resource;
		resource_ref(image->content);
	}
}

static void ours_draw(void *data)
{
	struct ours *ours = data;
	ours->player.frame++;
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, ours->player.frame);
		ours->sprites[i]->node.x = at.x;
		ours->sprites[i]->node.y = at.y;
	}
	painter_draw(&ours->painter, ours->stage);
	glFinish();
}

static void ours_take_picture(struct ours *ours)
{
	struct scanstage_buffer to = { .pixels = ours->player.pixels,
		                       .width = WIDTH,
		                       .height = HEIGHT,
		                       .stride = sizeof(uint32_t[WIDTH]),
		                       .format = SCANSTAGE_FORMAT_XRGB8888 };
	struct error error;
	ours->player.frame = 0;
	ours_draw(ours);
	if (!output_read(ours->painter.output, &to, &error))
		fail(error.message);
}

static void peer_init(struct peer *peer, const char *driver)
{
	SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver);
	peer->window = SDL_CreateWindow(driver, 0, 0, WIDTH, HEIGHT, 0);
	peer->renderer = SDL_CreateRenderer(peer->window, -1, 0);
	SDL_RendererInfo info;
	if (SDL_GetRendererInfo(peer->renderer, &info) < 0 || strcmp(info.name, driver) != 0)
		fail(SDL_GetError());
	for (int i = 0; i < IMAGES; i++) {
		peer->textures[i] = SDL_CreateTexture(peer->renderer, SDL_PIXELFORMAT_RGBA32,
		                                      SDL_TEXTUREACCESS_STATIC, SIDE, SIDE);
		SDL_UpdateTexture(peer->textures[i], NULL, images[i]->pixels, 4 * SIDE);
		SDL_SetTextureBlendMode(peer->textures[i], SDL_BLENDMODE_BLEND);
	}
	if (info.flags & SDL_RENDERER_ACCELERATED) {
		peer->display = eglGetCurrentDisplay();
		peer->surface = eglGetCurrentSurface(EGL_DRAW);
		peer->context = eglGetCurrentContext();
	}
}

static void peer_queue_frame(struct peer *peer)
{
	/* SDL does not notice that our context has been current. */
	if (peer->context && eglGetCurrentContext() != peer->context)
		eglMakeCurrent(peer->display, peer->surface, peer->surface, peer->context);
	peer->player.frame++;
	SDL_SetRenderDrawColor(peer->renderer, 0, 0, 0, 255);
	SDL_RenderClear(peer->renderer);
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, peer->player.frame);
		SDL_RenderCopy(peer->renderer, peer->textures[i % peer->player.image_count], NULL,
		               &at);
	}
}

static void peer_draw(void *data)
{
	struct peer *peer = data;
	peer_queue_frame(peer);
	SDL_RenderPresent(peer->renderer);
	if (peer->context)
		glFinish();
}

static void peer_check_picture(struct peer *peer, const uint32_t *ours)
{
	peer->player.frame = 0;
	peer_queue_frame(peer);
	SDL_RenderReadPixels(peer->renderer, NULL, SDL_PIXELFORMAT_RGB888, peer->player.pixels,
	                     4 * WIDTH);
	for (int i = 0; i < WIDTH * HEIGHT; i++)
		for (int shift = 0; shift < 24; shift += 8)
			if (abs((uint8_t)(ours[i] >> shift) -
			        (uint8_t)(peer->player.pixels[i] >> shift)) > 2)
				fail("SDL2 draws another picture, so the times mean nothing");
}

static bool compare(struct ours *ours, struct peer *gles, struct peer *software, int image_count,
                    double target)
{
	ours_use_images(ours, image_count);
	gles->player.image_count = software->player.image_count = image_count;
	struct bench_job jobs[] = { { .run = ours_draw, .data = ours },
		                    { .run = peer_draw, .data = gles },
		                    { .run = peer_draw, .data = software } };
	bench_measure(jobs, LENGTH(jobs), ROUNDS);
	ours_take_picture(ours);
	peer_check_picture(gles, ours->player.pixels);
	peer_check_picture(software, ours->player.pixels);

	char what[64];
	snprintf(what, sizeof(what), "sprites of %d image%s, SDL2 opengles2 over ours", image_count,
	         image_count > 1 ? "s" : "");
	bool met = bench_at_least(what, &jobs[1], &jobs[0], target);
	unsigned draw_calls = renderer_stats(ours->painter.renderer).draw_calls;
	printf("%s  in %u draw calls, at most %d; SDL2's software renderer takes %.4g ms\n",
	       draw_calls <= MAX_DRAW_CALLS ? "ok  " : "MISS", draw_calls, MAX_DRAW_CALLS,
	       jobs[2].seconds * 1e3);
	return met && draw_calls <= MAX_DRAW_CALLS;
}

int main(void)
{
	static struct ours ours;
	static struct peer gles, software;
	create_workload();
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
	SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
	SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
	if (SDL_Init(SDL_INIT_VIDEO) < 0)
		fail(SDL_GetError());
	peer_init(&software, "software");
	peer_init(&gles, "opengles2");
	const char *driver = (const char *)glGetString(GL_RENDERER);

	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		fail("cannot make an event loop");
	ours_init(&ours, loop);
	if (strcmp(driver, renderer_name(ours.painter.renderer)) != 0)
		fail("SDL2 has another GL driver, so the times mean nothing");
	bool met = compare(&ours, &gles, &software, IMAGES, 3);
	met &= compare(&ours, &gles, &software, 1, 1);

	object_unref(&ours.stage->object);
	for (int i = 0; i < IMAGES; i++)
		resource_unref(&images[i]->resource);
	painter_finish(&ours.painter);
	sd_event_unref(loop);
	SDL_Quit();
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
