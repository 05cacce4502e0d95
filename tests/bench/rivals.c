#include "rivals.h"

#include <GLES2/gl2.h>
#include <stdlib.h>

#include "frame/capture.h"
#include "pixel/format.h"

static char peer_driver[256];

void fail(const char *message)
{
	printf("MISS  %s\n", message);
	exit(EXIT_FAILURE);
}

void peer_init(struct peer *peer, const char *driver, int width, int height)
{
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
	SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
	SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
	SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver);
	if (SDL_Init(SDL_INIT_VIDEO) < 0)
		fail(SDL_GetError());
	peer->window = SDL_CreateWindow(driver, 0, 0, width, height, 0);
	peer->renderer = SDL_CreateRenderer(peer->window, -1, 0);
	SDL_RendererInfo info;
	if (SDL_GetRendererInfo(peer->renderer, &info) < 0 || strcmp(info.name, driver) != 0)
		fail(SDL_GetError());
	if (info.flags & SDL_RENDERER_ACCELERATED) {
		peer->display = eglGetCurrentDisplay();
		peer->surface = eglGetCurrentSurface(EGL_DRAW);
		peer->context = eglGetCurrentContext();
		snprintf(peer_driver, sizeof(peer_driver), "%s", glGetString(GL_RENDERER));
	}
}

/* SDL does not notice that our context has been current. */
static void make_current(const struct peer *peer)
{
	if (peer->context && eglGetCurrentContext() != peer->context)
		eglMakeCurrent(peer->display, peer->surface, peer->surface, peer->context);
}

SDL_Texture *peer_create_texture(struct peer *peer, const struct image *image)
{
	make_current(peer);
	SDL_Texture *texture =
		SDL_CreateTexture(peer->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
	                          image->width, image->height);
	SDL_UpdateTexture(texture, NULL, image->pixels, 4 * image->width);
	SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
	return texture;
}

void peer_begin_frame(struct peer *peer)
{
	make_current(peer);
	SDL_SetRenderDrawColor(peer->renderer, 0, 0, 0, 255);
	SDL_RenderClear(peer->renderer);
}

void peer_end_frame(struct peer *peer)
{
	SDL_RenderPresent(peer->renderer);
	if (peer->context)
		glFinish();
}

void peer_check_frame(struct peer *peer, struct compositor *ours, int tolerance)
{
	struct scanout whole = output_whole_screen(ours->output);
	size_t stride = 3 * (size_t)whole.width;
	uint8_t *theirs = xcalloc((size_t)whole.height, stride), *row = xcalloc(1, stride);
	SDL_RenderReadPixels(peer->renderer, NULL, SDL_PIXELFORMAT_RGB24, theirs, (int)stride);

	struct error error;
	struct still *shown = NULL, *picture = still_create(whole, ours->settings.output.format);
	if (!capture_screen(ours, &shown, &error))
		fail(error.message);
	still_copy(picture, shown);
	for (int y = 0; y < whole.height; y++) {
		pixel_read_rgb_row(row, &picture->buffer, y);
		for (size_t i = 0; i < stride; i++)
			if (abs(row[i] - theirs[(size_t)y * stride + i]) > tolerance)
				fail("SDL2 draws another picture, so the times mean nothing");
	}
	still_destroy(picture);
	still_destroy(shown);
	free(row);
	free(theirs);
}

void ours_init(struct compositor *ours, sd_event *loop, const struct screen_settings *settings)
{
	struct error error;
	compositor_init(ours, settings);
	struct output *output = output_create_headless(loop, &settings->output);
	if (!compositor_take_output(ours, output, &error))
		fail(error.message);
	if (strcmp(peer_driver, renderer_name(ours->renderer)) != 0)
		fail("SDL2 has another GL driver, so the times mean nothing");
}

void ours_draw(struct compositor *ours, struct stage *stage)
{
	struct output_state frame;
	struct error error = { "a frame equals the one before" };
	struct stack stack = { .stages = { stage } };
	if (compositor_draw(ours, (struct composition){ .stack = &stack }, &frame, &error) !=
	            COMPOSED_FRAME ||
	    !output_commit(ours->output, &frame, &error))
		fail(error.message);
	pacer_present(&ours->output->pacer, 0);
	glFinish();
}
