#ifndef CONTROLS_POINTERS_H
#define CONTROLS_POINTERS_H

#include "controls/idle.h"
#include "controls/spot.h"
#include "input/names.h"

/* A finger on the screen, or a mouse button that is held. */
struct contact {
	int id;
	bool is_down;
	bool is_muted;        /* it came down to wake, and nobody hears of it */
	bool is_for_playlist; /* even so, it may tap the attract loop */
	bool is_no_tap;       /* it has been dragged */
	struct spot start, last;
};

/*
 * The one mouse pointer and the fingers, and the taps they make. What changes nothing is dropped.
 */
struct pointers {
	struct actions *actions;
	struct idle *idle;
	struct spot mouse; /* has no screen until it is first used */
	struct contact buttons[INPUT_POINTER_BUTTON_COUNT];
	ARRAY(struct contact) fingers;
};

void pointers_init(struct pointers *pointers, struct actions *actions, struct idle *idle);
void pointers_finish(struct pointers *pointers);

void pointers_move_to(struct pointers *pointers, struct spot spot);
void pointers_move_by(struct pointers *pointers, struct vec2 by);
void pointers_scroll(struct pointers *pointers, struct vec2 by);
void pointers_press(struct pointers *pointers, int button);
/* `cancelled`: nobody let go; the device went away. */
void pointers_release(struct pointers *pointers, int button, bool cancelled);

/* Moves a finger that is down already. */
void pointers_touch_down(struct pointers *pointers, int id, struct spot spot);
void pointers_touch_move(struct pointers *pointers, int id, struct spot spot);
void pointers_touch_up(struct pointers *pointers, int id, bool cancelled);

#endif
