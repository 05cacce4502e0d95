#ifndef SHELL_SHELL_H
#define SHELL_SHELL_H

#include "server/method.h"
#include "shell/loan.h"
#include "shell/player.h"
#include "shell/playlist.h"
#include "shell/queue.h"

#define MAX_PUSHES (MAX_STACK - 1)

/* The shells of all screens, with the main one first. */
struct shell_group {
	struct server *server;
	struct list shells;
	struct loan loan;
	struct players players;
	/* Optional: the loan, or the state of a screen, has changed. */
	void (*changed)(void *data);
	void *data;
};

/* What a shell knows of a place in its stack. */
struct layer {
	bool has_path;       /* so it follows the stage of that name */
	struct slide *slide; /* of a push or an overlay */
	bool is_covered;     /* by an opaque push, so its time stands still */
	int64_t due;   /* by the scene's clock, or NEVER. While it is covered, the time left */
	bool is_late;  /* it is due, and what follows is being fetched */
	bool has_exit; /* its slide's transition is now the one that a `pop` gave */
	struct video *video; /* whose length is its time; or NULL */
};

/*
 * Decides what one screen shows, and nothing else does. At the bottom is a stage, or the items of a
 * playlist in turn. Pushes lie over that, and an opaque one stops the time of those beneath it.
 * A queued push comes when no other is on. Overlays lie over all of those.
 */
struct shell {
	struct list link;
	struct shell_group *group;
	struct screen *screen;

	struct stack stack;
	struct layer layers[STACK_PLACES];
	struct playlist *playlist;
	json_t *last_place; /* the playlist_place at which the last one stopped, or NULL */
	struct push_queue queue;
	int64_t due; /* of the next change, at which a `step` must stop */
	sd_event_source *timer;

	uint64_t claim;     /* see shell_is_superseded */
	struct list rivals; /* transactions that a later claim would supersede */

	uint64_t frame; /* the latest, as its event has it */
	int64_t frame_time;
	bool is_off;
	enum {
		NO_RULE,
		EARLIER_RULE,
		THIS_RULE
	} darkened_by; /* of the schedule */
};

#define shell_for_each(item, group) list_for_each(struct shell, item, &(group)->shells, link)

struct shell *shell_create(struct shell_group *group, struct screen *screen);
void shell_destroy(struct shell *shell);
struct shell *shell_of(const struct shell_group *group, const struct screen *screen);
/* That of the screen which the transaction is for. */
struct shell *shell_for(const struct transaction *transaction);

/*
 * The one rule for who wins: what was asked for later, whichever is decoded first. Every call
 * that would show something asks this first. If the answer is yes, the call has its result.
 */
bool shell_is_superseded(struct call *call);
/*
 * For a `show`, next: while a later one is decoding, this one stops its own and waits to see
 * whether that fails. So scrolling through pictures decodes only the last, and a bad file costs no
 * good one.
 */
bool shell_stands_by(struct shell *shell, struct transaction *transaction);
/* For one that is replacing all that is there, and cannot fail: supersedes those before it. */
void shell_claim(struct shell *shell, struct transaction *transaction);

/* The rest needs the scene's journal to be empty. */

/* Ends the playlist and the pushes, and shows the stage. Takes what screen_show does. */
void shell_show(struct shell *shell, struct stage *stage,
                const struct transition_options *transition, struct screen_waiter *waiter);
/* Puts `stage` in the place of `old`, if that is still the bottom one. */
void shell_replace(struct shell *shell, const struct stage *old, struct stage *stage);
/* Takes over the playlist, and shows `stage` as its first item. */
void shell_play(struct shell *shell, struct playlist *playlist, struct stage *stage,
                struct transaction *transaction);
/* Leaves the item that is showing. */
void shell_stop_playlist(struct shell *shell);

/* What holds the playlist's `on` and `idle_ms`, while its item is seen; or else NULL. */
const struct stage *shell_playlist_controls(const struct shell *shell);

/* If the same is pushed already, gives it the time of `slide` and returns true. */
bool shell_extend_push(struct shell *shell, const struct slide *slide);
/* Takes over the slide. There must be room. */
void shell_push(struct shell *shell, struct slide *slide, struct stage *stage);
/*
 * There must be a push. It goes by `transition`, which is swapped for its own, or with NULL as it
 * came or as the next comes.
 */
void shell_pop(struct shell *shell, struct transition_options *transition);
/* The same for every push, and those that wait. There need be none. */
void shell_pop_all(struct shell *shell, const struct transition_options *transition);
/* After a change to the queue. */
void shell_follow_queue(struct shell *shell);

/* The overlays are in the places from MAX_STACK, and each one's `slide->json` has its "name". */
const char *shell_overlay_name(const struct shell *shell, size_t place);
/* The place of the overlay with that name, or else the first free one, or else STACK_PLACES. */
size_t shell_find_overlay(const struct shell *shell, const char *name);
/* NULL if none has that name. */
const struct slide *shell_overlay(const struct shell *shell, const char *name);
/* Takes over the slide, and replaces any overlay in that place. */
void shell_set_overlay(struct shell *shell, size_t place, struct slide *slide, struct stage *stage);
void shell_remove_overlay(struct shell *shell, size_t place);
void shell_remove_overlays(struct shell *shell);

/*
 * After a change to the scene or the screen's size: follows stages that were replaced, drops those
 * that were removed, and fits the rest to the screen.
 */
void shell_update(struct shell *shell);
/* Finds the next change, after keeping each layer's time in step with its video and its cover. */
void shell_update_due(struct shell *shell);
/* For the manual clock: makes the change that is due. If that needs a file, it blocks `step`. */
void shell_step(struct shell *shell, struct transaction *step);

void shell_set_power(struct shell *shell, bool on);

#endif
