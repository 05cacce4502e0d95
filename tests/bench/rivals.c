#include "rivals.h"

#include <GLES2/gl2.h>
#include <stdlib.h>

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
	if (peer->context &&
	    strcmp((const char *)glGetString(GL_RENDERER), renderer_name(ours->renderer)) != 0)
		fail("SDL2 has another GL driver, so the times mean nothing");
	size_t stride = 3 * (size_t)ours->output->width,
	       size = stride * (size_t)ours->output->height;
	uint8_t *theirs = xcalloc(1, size);
	SDL_RenderReadPixels(peer->renderer, NULL, SDL_PIXELFORMAT_RGB24, theirs, (int)stride);
	uint8_t *shown = ours_read(ours);
	for (size_t i = 0; i < size; i++)
		if (abs(shown[i] - theirs[i]) > tolerance)
			fail("SDL2 draws another picture, so the times mean nothing");
	free(shown);
	free(theirs);
}
