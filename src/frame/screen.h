#ifndef FRAME_SCREEN_H
#define FRAME_SCREEN_H

#include <systemd/sd-event.h>

#include "frame/gpu_check.h"
#include "frame/scene_clock.h"
#include "frame/screen_types.h"
#include "frame/still.h"
#include "frame/transition_options.h"
#include "output/backend.h"
#include "render/stats.h"

/*
 * One output, its name and the stages on it. It draws when something has changed or moves, and only
 * then. In any state but SCREEN_ON all calls still work, time passes and waiters are woken.
 */
struct screen;
/* What screens share: the cards, and the watch for cards and monitors that come and go. */
struct screen_group;

struct screen_stats {
	uint64_t frames, dropped;
	struct render_stats render;
	unsigned drawn, culled;
	size_t texture_bytes;
	const char *renderer, *renderer_version, *output;
	enum screen_state state;
	bool is_healthy; /* false only while frames keep failing although recovery has been tried */
	bool has_overlay;
	const char *reason; /* why it is waiting, busy or failing; otherwise NULL */
	int width, height, quarter_turns;
	int buffers, buffer_width, buffer_height;
	double refresh;
	enum scanstage_format format, scanout_format;
};

struct screen_group *screen_group_create(sd_event *loop);
/* With its screens. Takes NULL. */
void screen_group_destroy(struct screen_group *group);
struct output_backend *screen_group_backend(struct screen_group *group);

/* Borrows `name` and `settings`. Fails for a mistake in those, never for want of a monitor. */
struct screen *screen_create(struct screen_group *group, struct scene_clock *clock,
                             const char *name, const struct screen_settings *settings,
                             struct error *error);

/* In the order they were made. The first, which follows NULL, is the main one. */
struct screen *screen_next(const struct screen_group *group, const struct screen *screen);
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define screen_for_each(item, group) \
	for (struct screen *item = screen_next(group, NULL); item; item = screen_next(group, item))
/* NOLINTEND(bugprone-macro-parentheses) */
/* By its own name or its connector's, in any letter case. A NULL `name` gives the main one. */
struct screen *screen_find(const struct screen_group *group, const char *name, struct error *error);

const char *screen_name(const struct screen *screen);
/* While it waits, the one that its settings name, or "none" if they leave the choice open. */
const char *screen_connector(const struct screen *screen);
void screen_set_listener(struct screen *screen, const struct screen_listener *listener);
/* The size that stages see, which is the output's once its pixels are square and it is turned. */
struct box screen_area(const struct screen *screen);
/* From the canvas of screen_stack to the pixels of the output, as it is before it is turned. */
struct affine screen_placement(const struct screen *screen);
/* The same for an overlay. */
struct affine screen_overlay_placement(const struct screen *screen, const struct stage *stage);
struct screen_stats screen_stats(const struct screen *screen);

/* As the protocol spells it: "on", "off", "lent", "waiting", "busy" or "failing". */
const char *screen_state_name(enum screen_state state);

/*
 * Lending leaves the last frame up and the card to another program, which can have it on return
 * once every screen of that card has LOAN_CARD. After the loan, the screen is busy until it lets
 * go.
 */
void screen_set_loan(struct screen *screen, enum output_loan loan);
/* With LOAN_LEASE, as output_lease. */
int screen_lease(struct screen *screen, dev_t card, struct error *error);
struct output_slot *screen_slot(struct screen *screen);
/* If its settings name a connector, and one with a monitor comes before that on the card. */
bool screen_find_spare_before(const struct screen *screen, char name[static 32]);
/* Is remembered while there is no display to apply it to. */
void screen_set_power(struct screen *screen, bool on);

/* From now on, the chain of `effects` runs on all that it shows. It takes a reference. */
void screen_set_effects(struct screen *screen, struct stage *effects);
bool screen_has_effects(const struct screen *screen);
/* With those, as look_bend. Otherwise it gives `point`. */
struct vec2 screen_bend(const struct screen *screen, struct vec2 point, bool undoes);

/* The debug overlay, which is redrawn with the stage and asks for no frame of its own. */
void screen_set_overlay(struct screen *screen, bool on);

/*
 * `transition` is NULL for a cut, which black needs. Otherwise its stills are taken at once, so
 * that later changes cannot reach them. `waiter`, if any, waits until the whole stage is on screen.
 */
void screen_show(struct screen *screen, const struct stack *stack,
                 const struct transition_options *transition, struct screen_waiter *waiter);
/* After a change to the stages: draws if need be, and leaves any transition running. */
void screen_update(struct screen *screen, const struct stack *stack);
/* Draws if any of them has a new revision. */
void screen_schedule(struct screen *screen);
/* The stages that show, or will once a transition allows. */
const struct stack *screen_stack(const struct screen *screen);
/* Whether its changes reach the viewer now: not in the dark, nor from a still. Takes NULL. */
bool screen_shows_live(const struct screen *screen, const struct stage *stage);
/* When a transition next stops or starts a video, by the scene's clock; or NEVER. */
int64_t screen_video_switch(const struct screen *screen);
void screen_start_transition(struct screen *screen, const struct transition_options *transition,
                             enum scanstage_direction direction);

/* Whether the answer is known to be yes, without asking the GPU. */
bool screen_surely_passes(const struct screen *screen, const struct gpu_question *question);
/* Runs it from the event loop, before the next frame. */
void screen_queue_check(struct screen *screen, struct gpu_check *check);

/* Waits until all changes so far are on screen. Returns false, and does not, if they are. */
bool screen_wait_for_changes(struct screen *screen, struct screen_waiter *waiter);
/* A new still of what the viewer sees, or would if the screen were on. NULL if it fails. */
struct still *screen_read(struct screen *screen, struct error *error);

#endif
