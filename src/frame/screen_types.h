/* What a screen shares with its parts. */
#ifndef FRAME_SCREEN_TYPES_H
#define FRAME_SCREEN_TYPES_H

#include "base/list.h"
#include "output/output.h"

enum screen_state {
	SCREEN_ON,
	SCREEN_OFF,     /* by screen_set_power */
	SCREEN_LENT,    /* by screen_set_lent */
	SCREEN_WAITING, /* for a card, a monitor or a mode */
	SCREEN_BUSY,    /* another program is master of the card */
	SCREEN_FAILING, /* the card is ours and takes no frames; recovery goes on */
};

enum scaling {
	SCALING_AUTO, /* by the plane, where it gives the same picture */
	SCALING_GPU,
};

struct screen_settings {
	struct output_settings output; /* its format is what the viewer sees */
	enum scaling scaling;
	int quarter_turns;
	double aspect; /* width over height of the picture, unturned; 0: see layout_square_width */
	int grid[2];   /* that the setting `effects` runs on; zeroes: see look.h */
	size_t texture_budget; /* in bytes; 0: the default */
};

struct screen_listener {
	void (*frame)(void *data, uint64_t frame, int64_t time);
	/* `stage` is the name of the one that shows, or NULL if it has no path. May be NULL. */
	void (*transition_done)(void *data, const char *stage);
	/* The state or the area is another. Called from the event loop only. May be NULL. */
	void (*changed)(void *data);
	/* Memory is too short for a picture: see struct shortfall. May be NULL. */
	void (*degraded)(void *data, const char *path, bool is_left_out);
	void *data;
};

/* Waits for a frame. To stop waiting, remove `link`, which must be initialised. */
struct screen_waiter {
	struct list link;
	uint64_t frame;
	/* `overtaken`: another stage or transition came before the awaited stage was on screen. */
	void (*done)(struct screen_waiter *waiter, bool overtaken);
};

#endif
