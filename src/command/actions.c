#include "command/actions.h"

#include <stdio.h>

#include "base/log.h"
#include "scene/core/node.h"

#define MAX_QUEUED 1024

struct action {
	struct request request; /* of no session */
	struct actions *actions;
	char *trigger;
	int player;

	/* Once it is known what to run. */
	struct binding *binding;
	json_t *requests; /* borrowed from the binding */
	char *origin;     /* for the log */
	char *folder;
};

static void run_queue(struct actions *actions);

static void files_ready(struct request_files *files)
{
	struct action *action = CONTAINER_OF(files, struct action, request.files);
	action->request.state = REQUEST_READY;
	run_queue(action->actions);
}

static struct action *action_create(struct actions *actions)
{
	struct action *action = xcalloc(1, sizeof(*action));
	action->actions = actions;
	action->request.server = actions->server;
	list_init(&action->request.waiter.link);
	request_files_init(&action->request.files, actions->server->loader, NULL, files_ready);
	list_append(&actions->queue, &action->request.link);
	actions->queued++;
	return action;
}

static void action_destroy(struct action *action)
{
	action->actions->queued--;
	list_remove(&action->request.link);
	request_files_finish(&action->request.files);
	json_decref(action->request.result);
	resource_unref((struct resource *)action->binding);
	free(action->trigger);
	free(action->origin);
	free(action->folder);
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
	for (const struct stage *stage = screen_stage(action->request.server->screen); stage;
	     stage = stage_seen_beneath(stage))
		if (bind_to_stage(action, stage, of_player) ||
		    bind_to_stage(action, stage, action->trigger))
			return true;
	return false;
}

static void take_rights(struct action *action)
{
	struct request *request = &action->request;
	const struct binding *binding = action->binding;
	request->serial = ++request->server->last_serial;
	request->is_trusted = binding->is_trusted;
	action->folder = file_access_settle(binding->access, binding->folder);
	request->files.folder = action->folder;
	request->files.access = file_access_renew_at(binding->access, action->folder);
}

static bool run_call(struct request *request, json_t *call)
{
	struct scene *scene = request->server->scene;
	request->method =
		method_find(json_string_value(json_object_get(call, "method")), &request->error);
	/* What cannot be undone starts only when all before it is sure to stay. */
	if (!request->method->batchable && request->files.loading)
		return true;
	if (!request->method->batchable && !scene_check_references(scene, &request->error))
		return false;
	json_decref(request->result);
	request->result = NULL;
	return method_call(request->method, request, json_object_get(call, "params")) ||
	       error_prefix(&request->error, "%s", request->method->name);
}

static bool run_calls(struct request *request, json_t *requests)
{
	if (!json_is_array(requests))
		return run_call(request, requests);
	size_t index;
	json_t *call;
	json_array_foreach(requests, index, call)
		if (!run_call(request, call) && !request->incomplete)
			return error_prefix(&request->error, "[%zu]", index);
	return true;
}

static void try_running(struct action *action)
{
	struct request *request = &action->request;
	enum try_outcome outcome = request_try(request, action->requests, run_calls);
	request->state = outcome == TRY_AGAIN ? REQUEST_LOADING : REQUEST_DONE;
	if (outcome == TRY_REFUSED)
		log_client("%s: %s", action->origin, request->error.message);
}

/* Returns whether it is over. */
static bool advance(struct action *action)
{
	if (!action->binding && !bind_to_screen(action))
		return true;
	if (!action->folder)
		take_rights(action);
	if (action->request.state == REQUEST_READY)
		try_running(action);
	return action->request.state == REQUEST_DONE;
}

static void wake_waiters(struct actions *actions)
{
	list_for_each_safe(struct request, request, &actions->waiters, waiter.link) {
		list_remove(&request->waiter.link);
		if (request->is_stepping) {
			request->state = REQUEST_READY;
			session_wake(request->session);
		} else {
			request->waiter.done(&request->waiter, false);
		}
	}
}

static void run_queue(struct actions *actions)
{
	list_for_each_safe(struct action, action, &actions->queue, request.link) {
		if (!advance(action))
			return;
		action_destroy(action);
	}
	wake_waiters(actions);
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

void actions_tap(struct actions *actions, const struct object *object)
{
	if (!has_room(actions))
		return;
	while (object->type->kind == OBJECT_NODE && !((const struct node *)object)->on_tap)
		object = object->parent;
	if (object->type->kind == OBJECT_NODE) {
		struct resource *on_tap = ((const struct node *)object)->on_tap;
		action_bind(action_create(actions), object, "tap", on_tap,
		            binding_from_resource(on_tap)->json);
	} else if (stage_bound_requests((const struct stage *)object, "tap")) {
		bind_to_stage(action_create(actions), (const struct stage *)object, "tap");
	}
	run_queue(actions);
}

bool actions_hold(struct actions *actions, struct request *request)
{
	if (!actions->queued)
		return false;
	request->state = REQUEST_WAITING;
	list_append(&actions->waiters, &request->waiter.link);
	return true;
}

void actions_init(struct actions *actions, struct server *server)
{
	*actions = (struct actions){ .server = server };
	list_init(&actions->queue);
	list_init(&actions->waiters);
}

void actions_finish(struct actions *actions)
{
	list_for_each_safe(struct action, action, &actions->queue, request.link)
		action_destroy(action);
}
