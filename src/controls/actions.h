#ifndef CONTROLS_ACTIONS_H
#define CONTROLS_ACTIONS_H

#include "builder/binding.h"

/*
 * Runs bindings in the order they were set off, as a session does its requests: one that waits for
 * files holds up those behind it. They may run at once, so the scene's journal must be empty.
 */
struct actions {
	struct server *server;
	struct list queue;
	size_t queued;
	struct list waiters;
};

void actions_init(struct actions *actions, struct server *server);
void actions_finish(struct actions *actions);

/*
 * Runs what the main screen binds to the trigger, for that player (or 0) or else for any. The stage
 * is asked when the turn comes, so a press goes to the one that the press before it brought.
 */
void actions_trigger(struct actions *actions, const char *trigger, int player);
/*
 * Runs the `on_tap` of `object` or of the nearest group around it, or else its stage's "tap".
 * Returns whether there was one.
 */
bool actions_tap(struct actions *actions, const struct object *object);

/* What the stage binds to the trigger, or NULL. */
json_t *stage_bound_requests(const struct stage *stage, const char *trigger);

/* Blocks the transaction if some are still to run. */
void actions_await(struct actions *actions, struct transaction *transaction);

#endif
