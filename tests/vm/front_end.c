/*
 * Does what EmulationStation does. Its menu is blue, and yellow after the space bar. At Enter it
 * closes its window, runs its argument in a shell, and opens the window again. Escape ends it.
 */
#include <SDL.h>
#include <err.h>
#include <stdbool.h>

/* Returns the key that ends it. */
static SDL_Keycode show_menu(SDL_Renderer *renderer)
{
	bool is_yellow = false;
	for (;;) {
		SDL_SetRenderDrawColor(renderer, 255 * is_yellow, 255 * is_yellow, 255 * !is_yellow,
		                       255);
		SDL_RenderClear(renderer);
		SDL_RenderPresent(renderer);
		SDL_Delay(200);
		for (SDL_Event event; SDL_PollEvent(&event);) {
			SDL_Keycode key = event.type == SDL_KEYUP  ? event.key.keysym.sym
			                  : event.type == SDL_QUIT ? SDLK_ESCAPE
			                                           : SDLK_UNKNOWN;
			if (key == SDLK_RETURN || key == SDLK_ESCAPE)
				return key;
			is_yellow |= key == SDLK_SPACE;
		}
	}
}

int main(int argc, char **argv)
{
	for (;;) {
		SDL_Window *window;
		SDL_Renderer *renderer;
		if (SDL_Init(SDL_INIT_VIDEO) < 0 ||
		    SDL_CreateWindowAndRenderer(640, 480, SDL_WINDOW_FULLSCREEN_DESKTOP, &window,
		                                &renderer) < 0)
			errx(EXIT_FAILURE, "%s", SDL_GetError());
		SDL_Keycode key = show_menu(renderer);
		SDL_DestroyRenderer(renderer);
		SDL_DestroyWindow(window);
		SDL_Quit();
		if (key == SDLK_ESCAPE || argc < 2)
			return EXIT_SUCCESS;
		if (system(argv[1]) != 0) /* NOLINT(cert-env33-c) */
			warnx("the game has failed");
	}
}
