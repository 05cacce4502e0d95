#include "tools/view/window.h"

#include <SDL.h>
#include <math.h>
#include <string.h>

#include "base/alloc.h"

#define DESKTOP_SHARE 0.9
#define STALE_BRIGHTNESS 96

struct window {
	SDL_Window *sdl;
	SDL_Renderer *renderer;
	SDL_Texture *texture, *enlarged;
	struct picture *picture;
	double scale;
	bool is_shown;
};

struct window *window_create(double scale, bool is_full_screen, struct error *error)
{
	struct window *window = xcalloc(1, sizeof(*window));
	window->scale = scale;
	Uint32 flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
	               (is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
	window->sdl = SDL_CreateWindow("scanstage", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
	                               640, 480, flags);
	if (window->sdl)
		window->renderer = SDL_CreateRenderer(window->sdl, -1, SDL_RENDERER_TARGETTEXTURE);
	if (window->renderer)
		return window;
	error_format(error, "cannot open a window: %s", SDL_GetError());
	window_destroy(window);
	return NULL;
}

void window_destroy(struct window *window)
{
	if (!window)
		return;
	if (window->renderer)
		SDL_DestroyRenderer(window->renderer); /* with its textures */
	if (window->sdl)
		SDL_DestroyWindow(window->sdl);
	free(window->picture);
	free(window);
}

static double fitting_scale(const struct picture *picture, double width, double height)
{
	return MIN(width / picture->square_width, height / picture->square_height);
}

static void size_for(struct window *window, const struct picture *picture)
{
	int display = SDL_GetWindowDisplayIndex(window->sdl);
	double scale = window->scale;
	if (scale == 0) {
		SDL_Rect desktop = { 0, 0, 800, 600 };
		SDL_GetDisplayUsableBounds(display, &desktop);
		scale = DESKTOP_SHARE * fitting_scale(picture, desktop.w, desktop.h);
		scale = scale < 1 ? scale : floor(scale);
	}
	SDL_SetWindowSize(window->sdl, (int)ceil(picture->square_width * scale),
	                  (int)ceil(picture->square_height * scale));
	int centre = (int)SDL_WINDOWPOS_CENTERED_DISPLAY(MAX(display, 0));
	SDL_SetWindowPosition(window->sdl, centre, centre);
}

void window_set_picture(struct window *window, struct picture *picture)
{
	if (!window->picture)
		size_for(window, picture);
	free(window->picture);
	window->picture = picture;
}

void window_set_title(struct window *window, const char *title)
{
	if (strcmp(title, SDL_GetWindowTitle(window->sdl)) != 0)
		SDL_SetWindowTitle(window->sdl, title);
}

void window_toggle_full_screen(struct window *window)
{
	bool is_full = SDL_GetWindowFlags(window->sdl) & SDL_WINDOW_FULLSCREEN;
	SDL_SetWindowFullscreen(window->sdl, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

/* Where the picture is, in the renderer's pixels, of which the window has `all`. */
static SDL_Rect place_picture(const struct window *window, SDL_Point *all)
{
	SDL_GetRendererOutputSize(window->renderer, &all->x, &all->y);
	double scale = fitting_scale(window->picture, all->x, all->y);
	int width = MAX((int)lround(window->picture->square_width * scale), 1);
	int height = MAX((int)lround(window->picture->square_height * scale), 1);
	return (SDL_Rect){ (all->x - width) / 2, (all->y - height) / 2, width, height };
}

static bool size_texture(struct window *window, SDL_Texture **texture, int access, int width,
                         int height)
{
	int old_width = 0, old_height = 0;
	if (*texture)
		SDL_QueryTexture(*texture, NULL, NULL, &old_width, &old_height);
	if (width == old_width && height == old_height)
		return true;
	if (*texture)
		SDL_DestroyTexture(*texture);
	*texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_XRGB8888, access, width,
	                             height);
	return *texture;
}

/*
 * Repeats pixels up to the next whole scale, to be smoothed down from there. They then look even at
 * any size, and only their edges are soft.
 */
static SDL_Texture *enlarge(struct window *window, SDL_Rect place)
{
	int width = roundup(place.w, window->picture->width);
	int height = roundup(place.h, window->picture->height);
	SDL_SetTextureScaleMode(window->texture, SDL_ScaleModeNearest);
	if (width == place.w && height == place.h)
		return window->texture;
	if (!size_texture(window, &window->enlarged, SDL_TEXTUREACCESS_TARGET, width, height))
		return NULL;
	SDL_SetRenderTarget(window->renderer, window->enlarged);
	SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
	SDL_SetRenderTarget(window->renderer, NULL);
	SDL_SetTextureScaleMode(window->enlarged, SDL_ScaleModeLinear);
	return window->enlarged;
}

static bool draw_picture(struct window *window, Uint8 brightness)
{
	const struct picture *picture = window->picture;
	if (!size_texture(window, &window->texture, SDL_TEXTUREACCESS_STREAMING, picture->width,
	                  picture->height))
		return false;
	SDL_UpdateTexture(window->texture, NULL, picture->pixels,
	                  picture->width * (int)sizeof(*picture->pixels));
	SDL_SetTextureColorMod(window->texture, brightness, brightness, brightness);

	SDL_Point all;
	SDL_Rect place = place_picture(window, &all);
	SDL_Texture *texture = enlarge(window, place);
	return texture && SDL_RenderCopy(window->renderer, texture, NULL, &place) == 0;
}

bool window_draw(struct window *window, bool is_stale, struct error *error)
{
	if (!window->is_shown)
		SDL_ShowWindow(window->sdl);
	window->is_shown = true;
	SDL_SetRenderDrawColor(window->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
	SDL_RenderClear(window->renderer);
	if (window->picture && !draw_picture(window, is_stale ? STALE_BRIGHTNESS : 255))
		return error_set(error, "cannot draw the picture: %s", SDL_GetError());
	SDL_RenderPresent(window->renderer);
	return true;
}

bool window_to_screen(const struct window *window, int x, int y, struct point *point)
{
	if (!window->picture)
		return false;
	SDL_Point all, size; /* they differ on a dense display */
	SDL_Rect place = place_picture(window, &all);
	SDL_GetWindowSize(window->sdl, &size.x, &size.y);
	struct point on_picture = { ((x + 0.5) * all.x / size.x - place.x) / place.w,
		                    ((y + 0.5) * all.y / size.y - place.y) / place.h };
	const struct picture *picture = window->picture;
	for (int i = 0; i < picture->quarter_turns; i++)
		on_picture = (struct point){ 1 - on_picture.y, on_picture.x };
	bool is_on_its_side = picture->quarter_turns % 2;
	point->x = on_picture.x * (is_on_its_side ? picture->height : picture->width);
	point->y = on_picture.y * (is_on_its_side ? picture->width : picture->height);
	return true;
}
