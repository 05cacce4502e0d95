#ifndef TOOLS_VIEW_PADS_H
#define TOOLS_VIEW_PADS_H

#include <SDL.h>
#include <stdbool.h>

#define PAD_PLAYERS 4
#define PAD_BUTTONS 15
#define PAD_AXES 4

/* Hears of changes, in the daemon's names. Players count from 1. */
struct pad_listener {
	void (*button)(void *data, int player, const char *button, bool pressed);
	void (*axis)(void *data, int player, const char *axis, double value);
	void *data;
};

/* The desktop's game controllers. Each that comes is the first player who has none. */
struct pads {
	struct pad_listener listener;
	struct pad {
		SDL_GameController *controller;
		bool is_pressed[PAD_BUTTONS];
		double values[PAD_AXES];
	} players[PAD_PLAYERS];
};

void pads_init(struct pads *pads, struct pad_listener listener);
void pads_finish(struct pads *pads);

/* Ignores events of other kinds. */
void pads_handle(struct pads *pads, const SDL_Event *event);

#endif
