#ifndef FRAME_SCREEN_H
#define FRAME_SCREEN_H

#include <systemd/sd-event.h>

#include "frame/scene_clock.h"
#include "frame/transition_options.h"

/*
 * One output and the stage on it. It draws when something has changed or moves, and only then.
 * In any state but SCREEN_ON all calls still work, time passes and waiters are woken.
 */
struct screen;
/* What screens share: the cards, and the watch for cards and monitors that come and go. */
struct screen_group;

enum screen_state {
	SCREEN_ON,
	SCREEN_OFF,     /* by screen_set_power */
	SCREEN_LENT,    /* by screen_release */
	SCREEN_WAITING, /* for a card, a monitor or a mode */
	SCREEN_BUSY,    /* another program is master of the card */
	SCREEN_FAILING, /* the card is ours and takes no frames; recovery goes on */
};

enum scaling {
	SCALING_AUTO, /* by the plane, where it gives the same picture */
	SCALING_GPU,
};

struct screen_settings {
	const char *output;
	int width, height; /* 0: the output's choice */
	double refresh;    /* 0: any */
	enum scanstage_format format;
	const enum scanstage_format *scanout_format; /* NULL: the best that the output has */
	enum scaling scaling;
	int quarter_turns;
	double aspect; /* width over height of the picture, unturned; 0: see layout_square_width */
	size_t texture_budget; /* in bytes; 0: the default */
};

struct screen_stats {
	uint64_t frames, dropped;
	unsigned draw_calls, target_switches, vertices, drawn, culled;
	uint64_t shaded;
	size_t texture_bytes;
	const char *renderer, *renderer_version, *output;
	enum screen_state state;
	const char *reason; /* why it is waiting, busy or failing; otherwise NULL */
	int width, height, quarter_turns;
	int buffer_width, buffer_height;
	double refresh;
	enum scanstage_format format, scanout_format;
};

struct screen_listener {
	void (*frame)(void *data, uint64_t frame, int64_t time);
	/* `stage` is the name of the one that shows, or NULL if it has no path. */
	void (*transition_done)(void *data, const char *stage);
	/* The state or the area is another. Called from the event loop only. May be NULL. */
	void (*changed)(void *data);
	void *data;
};

/* Waits for a frame. To stop waiting, remove `link`, which must be initialised. */
struct screen_waiter {
	struct list link;
	uint64_t frame;
	/* `overtaken`: another stage or transition came before the awaited stage was on screen. */
	void (*done)(struct screen_waiter *waiter, bool overtaken);
};

struct screen_group *screen_group_create(sd_event *loop);
/* After its screens. */
void screen_group_destroy(struct screen_group *group);
/* Keeps "auto" off a connector. Give it every screen's `output` before creating the first. */
void screen_group_reserve(struct screen_group *group, const char *output);

/* Fails for a mistake in `settings`, which it copies, but never for want of a display. */
struct screen *screen_create(struct screen_group *group, struct scene_clock *clock,
                             const struct screen_settings *settings, struct error *error);
void screen_destroy(struct screen *screen);

void screen_set_listener(struct screen *screen, const struct screen_listener *listener);
/* The size that stages see, which is the output's once its pixels are square and it is turned. */
struct box screen_area(const struct screen *screen);
/* From the canvas of screen_stage to the pixels of the output, as it is before it is turned. */
struct affine screen_placement(const struct screen *screen);
struct screen_stats screen_stats(const struct screen *screen);

/* As the protocol spells it: "on", "off", "lent", "waiting", "busy" or "failing". */
const char *screen_state_name(enum screen_state state);

/*
 * Leaves the last frame up and the card to another program, which can have it on return once every
 * screen of that card is released. Both calls do nothing a second time.
 */
void screen_release(struct screen *screen);
/* Takes the card back. If the borrower still has it, the screen is busy until it lets go. */
void screen_acquire(struct screen *screen);
/* Whether both use one card, so that neither can be lent without the other. */
bool screen_shares_card(const struct screen *screen, const struct screen *other);
/* Is remembered while there is no display to apply it to. */
void screen_set_power(struct screen *screen, bool on);
/* False only while frames keep failing to reach a monitor although recovery has been tried. */
bool screen_is_healthy(const struct screen *screen);

/* The debug overlay, which is redrawn with the stage and asks for no frame of its own. */
void screen_set_overlay(struct screen *screen, bool on);
bool screen_has_overlay(const struct screen *screen);

/* `transition` is NULL for a cut. `waiter`, if any, waits until the whole stage is on screen. */
void screen_show(struct screen *screen, struct stage *stage,
                 const struct transition_options *transition, struct screen_waiter *waiter);
/* The same for a stage that goes on from where it is. A NULL stage is black, and needs a cut. */
void screen_return_to(struct screen *screen, struct stage *stage,
                      const struct transition_options *transition);
/* The stage that shows, or will once a transition allows. May be NULL. */
struct stage *screen_stage(const struct screen *screen);
void screen_start_transition(struct screen *screen, const struct transition_options *transition,
                             enum scanstage_direction direction);
/* After a commit: draws if need be, and follows the stage if it was replaced or removed. */
void screen_scene_changed(struct screen *screen, const struct scene *scene);

/*
 * Compiles an effect ahead of its first frame. `report` may be NULL. The error is the compiler's.
 */
bool screen_prepare_shader(struct screen *screen, struct shader *shader,
                           struct shader_report *report, struct error *error);

/* Whether there is texture memory for it, taken alone. */
bool screen_check_canvas(struct screen *screen, const struct stage *stage, struct error *error);
bool screen_check_image(struct screen *screen, const struct image *image, struct error *error);

/* Waits until all changes so far are on screen. Returns false, and does not, if they are. */
bool screen_wait_for_changes(struct screen *screen, struct screen_waiter *waiter);
/*
 * What the viewer sees, or would if the screen were on: packed, in the format of the settings. The
 * caller frees its pixels.
 */
bool screen_read(struct screen *screen, struct scanstage_buffer *picture, struct error *error);

#endif
