#include "controls/actions.h"

#include <stdio.h>

#include "base/log.h"
#include "scene/core/node.h"
#include "shell/shell.h"

#define MAX_QUEUED 1024

struct action {
	struct list link;
	struct actions *actions;
	char *trigger;
	int player;

	/* Once it is known what to run. */
	struct binding *binding;
	json_t *requests; /* borrowed from the binding */
	char *origin;     /* for the log */
	struct transaction transaction;
	bool is_waiting;
};

static struct action *action_create(struct actions *actions)
{
	struct action *action = xcalloc(1, sizeof(*action));
	action->actions = actions;
	list_append(&actions->queue, &action->link);
	actions->queued++;
	return action;
}

static void action_destroy(struct action *action)
{
	action->actions->queued--;
	list_remove(&action->link);
	if (action->transaction.tries)
		transaction_finish(&action->transaction);
	resource_unref((struct resource *)action->binding);
	free(action->trigger);
	free(action->origin);
	free(action);
}

static void action_bind(struct action *action, const struct object *owner, const char *name,
                        struct resource *binding, json_t *requests)
{
	action->binding = binding_from_resource(resource_ref(binding));
	action->requests = requests;
	char *path = object_path(owner);
	action->origin = xasprintf("%s: on %s", path, name);
	free(path);
}

json_t *stage_bound_requests(const struct stage *stage, const char *trigger)
{
	return stage->on ? json_object_get(binding_from_resource(stage->on)->by_trigger, trigger)
	                 : NULL;
}

static bool bind_to_stage(struct action *action, const struct stage *stage, const char *trigger)
{
	json_t *requests = stage_bound_requests(stage, trigger);
	if (requests)
		action_bind(action, &stage->object, trigger, stage->on, requests);
	return requests;
}

static bool bind_to_screen(struct action *action)
{
	char of_player[64];
	snprintf(of_player, sizeof(of_player), "p%d.%s", action->player, action->trigger);
	const struct server *server = action->actions->server;
	const struct screen *screen = screen_next(server->screens, NULL);
	const struct stack *stack = screen_stack(screen);
	seen_for_each(i, stack)
		if (bind_to_stage(action, stack->stages[i], of_player) ||
		    bind_to_stage(action, stack->stages[i], action->trigger))
			return true;
	const struct stage *last = shell_playlist_controls(shell_of(server->shells, screen));
	return last && (bind_to_stage(action, last, of_player) ||
	                bind_to_stage(action, last, action->trigger));
}

static bool run_call(struct transaction *transaction, json_t *call)
{
	struct error *error = &transaction->error;
	const struct method *method = method_of_call(transaction->server, call, error);
	/* What cannot be undone starts only when all before it is sure to stay. */
	if (!method->batchable && transaction_is_waiting(transaction))
		return true;
	if (!method->batchable && !scene_check_references(transaction->scene, error))
		return false;
	return method_call(method, transaction, NULL, json_object_get(call, "params"), NULL) ||
	       error_prefix(error, "%s", method->name);
}

static bool run_calls(struct transaction *transaction)
{
	json_t *requests = CONTAINER_OF(transaction, struct action, transaction)->requests, *call;
	if (!json_is_array(requests))
		return run_call(transaction, requests);
	size_t index;
	json_array_foreach(requests, index, call)
		if (!run_call(transaction, call) && !transaction->incomplete)
			return error_prefix(&transaction->error, "[%zu]", index);
	return true;
}

static void run_queue(struct actions *actions);

static void handle_ready(struct transaction *transaction)
{
	struct action *action = CONTAINER_OF(transaction, struct action, transaction);
	action->is_waiting = false;
	run_queue(action->actions);
}

static void begin(struct action *action)
{
	struct transaction *transaction = &action->transaction;
	const struct binding *binding = action->binding;
	transaction_init(transaction, action->actions->server, run_calls, handle_ready);
	transaction->serial = ++transaction->server->last_serial;
	transaction->is_trusted = binding->is_trusted;
	file_set_reset(&transaction->files, file_access_renew(binding->access, binding->folder));
}

static void try_running(struct action *action)
{
	if (!action->transaction.tries)
		begin(action);
	enum try_outcome outcome = transaction_try(&action->transaction);
	action->is_waiting = outcome == TRY_WAITING;
	if (outcome == TRY_ROLLED_BACK)
		log_client("%s: %s", action->origin, action->transaction.error.message);
}

static void run_queue(struct actions *actions)
{
	list_for_each_safe(struct action, action, &actions->queue, link) {
		if (!action->is_waiting && (action->binding || bind_to_screen(action)))
			try_running(action);
		if (action->is_waiting)
			return;
		action_destroy(action);
	}
	transactions_wake(&actions->waiters);
}

static bool has_room(struct actions *actions)
{
	if (actions->queued < MAX_QUEUED)
		return true;
	log_error("%d presses wait for a binding whose files do not load; dropping this one",
	          MAX_QUEUED);
	return false;
}

void actions_trigger(struct actions *actions, const char *trigger, int player)
{
	if (!has_room(actions))
		return;
	struct action *action = action_create(actions);
	action->trigger = xstrdup(trigger);
	action->player = player;
	run_queue(actions);
}

bool actions_tap(struct actions *actions, const struct object *object)
{
	if (!has_room(actions))
		return true;
	while (object->type->kind == OBJECT_NODE && !((const struct node *)object)->on_tap)
		object = object->parent;
	if (object->type->kind == OBJECT_NODE) {
		struct resource *on_tap = ((const struct node *)object)->on_tap;
		action_bind(action_create(actions), object, "tap", on_tap,
		            binding_from_resource(on_tap)->json);
	} else if (stage_bound_requests((const struct stage *)object, "tap")) {
		bind_to_stage(action_create(actions), (const struct stage *)object, "tap");
	} else {
		return false;
	}
	run_queue(actions);
	return true;
}

void actions_await(struct actions *actions, struct transaction *transaction)
{
	if (actions->queued)
		transaction_block(transaction, &actions->waiters);
}

void actions_init(struct actions *actions, struct server *server)
{
	*actions = (struct actions){ .server = server };
	list_init(&actions->queue);
	list_init(&actions->waiters);
}

void actions_finish(struct actions *actions)
{
	list_for_each_safe(struct action, action, &actions->queue, link)
		action_destroy(action);
}
