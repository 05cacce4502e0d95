#ifndef TESTS_BENCH_RIVALS_H
#define TESTS_BENCH_RIVALS_H

#include <EGL/egl.h>
#include <SDL.h>

#include "ours.h"

/* SDL2's renderer, in our own process. A failure prints a miss, and exits. */

struct peer {
	SDL_Window *window;
	SDL_Renderer *renderer;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context; /* none for the software renderer */
};

/* `driver` is one of SDL's, such as "opengles2". */
void peer_init(struct peer *peer, const char *driver, int width, int height);
SDL_Texture *peer_create_texture(struct peer *peer, const struct image *image);
/* Clears it to black. */
void peer_begin_frame(struct peer *peer);
/* Returns once the last pixel is drawn. */
void peer_end_frame(struct peer *peer);
/* In place of peer_end_frame: fails unless it shows what ours does, to within `tolerance`. */
void peer_check_frame(struct peer *peer, struct compositor *ours, int tolerance);

#endif
