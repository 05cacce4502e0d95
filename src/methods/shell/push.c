/* The methods that put something over what is on screen, and take it away again. */
#include "builder/transition.h"
#include "server/method.h"
#include "shell/shell.h"

struct push_params {
	struct slide slide; /* first, where slide_properties expects it */
	bool queue;
	int priority;
	double expire;
	json_t *vars;
};

static const struct property push_params[] = {
	{ FIELD(struct push_params, queue), .type = PROPERTY_BOOLEAN,
	  .help = "Wait until no other push is on, and until those before it have had their turn" },
	{ FIELD(struct push_params, priority), INTEGER(-1e9, 1e9),
	  .help = "In the queue, a higher one goes first" },
	{ FIELD(struct push_params, expire), DURATION, .flags = PROPERTY_OPTIONAL,
	  .help = "How many ms it may wait in the queue before it is dropped; by default any" },
	{ FIELD_NAMED("expire_ms", struct push_params, expire), DURATION,
	  .flags = PROPERTY_OPTIONAL, .help = "Another name for expire" },
	{ FIELD(struct push_params, vars), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL,
	  .help = "Variables to set when it starts, as vars takes them" },
	{ 0 },
};

/* Leaves `stage` NULL if there is nothing to push, or not yet. */
static bool prepare(struct transaction *transaction, struct slide *slide, struct stage **stage)
{
	struct shell *shell = shell_for(transaction);
	if (!slide_set_variables(slide, transaction))
		return false;
	if (shell_extend_push(shell, slide))
		return true;
	if (shell->stack.top == MAX_PUSHES)
		return error_set(&transaction->error, "%d pushes are on already; \"pop\" one first",
		                 MAX_PUSHES);
	if (!slide_build(slide, transaction))
		return false;
	/* A file's stage is known by its name only now. */
	return transaction->incomplete ||
	       (!transaction_is_waiting(transaction) && shell_extend_push(shell, slide)) ||
	       slide_fetch(slide, transaction, stage);
}

/* Takes over the slide. One that has to wait is built all the same, to find any fault now. */
static bool enqueue(struct call *call, struct slide *slide, const struct push_params *params,
                    bool starts)
{
	struct transaction *transaction = call->transaction;
	struct shell *shell = shell_for(transaction);
	struct push_queue *queue = &shell->queue;
	struct stage *stage = NULL;
	bool ok = slide && push_queue_check_room(queue, slide, call->error) &&
	          push_queue_build(slide, transaction, starts ? &stage : NULL);
	if (!ok || transaction_is_waiting(transaction)) {
		slide_destroy(slide);
		return ok;
	}
	transaction_commit(transaction);
	uint64_t id = push_queue_admit(queue, slide);
	if (stage) {
		shell_push(shell, slide, stage);
		object_unref(&stage->object);
	} else {
		push_queue_add(queue, slide, transaction, params->priority, params->expire);
		slide_destroy(slide);
		shell_follow_queue(shell);
	}
	call->result = json_pack("{sI sI}", "id", (json_int_t)id, "queued",
	                         (json_int_t)queue->waiting.count);
	return true;
}

static bool run_push(struct call *call, const void *data, json_t *json)
{
	const struct push_params *params = data;
	struct transaction *transaction = call->transaction;
	struct shell *shell = shell_for(transaction);
	if (!params->queue && (params->priority || !isnan(params->expire)))
		return error_set(call->error, "\"%s\" goes with queue=true",
		                 params->priority ? "priority" : "expire");
	bool is_superseded = shell_is_superseded(call);
	bool is_first = params->queue && push_queue_arrive(&shell->queue, transaction);
	if (is_superseded)
		return true;
	struct slide *slide = slide_create(json, call->error);
	if (params->queue)
		return enqueue(call, slide, params, is_first && !shell->stack.top);
	struct stage *stage = NULL;
	bool ok = slide && prepare(transaction, slide, &stage);
	if (ok && stage && stage->background.a < 255)
		ok = check_unshared(transaction, stage);
	if (ok && stage && !transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_push(shell, slide, stage);
	} else {
		slide_destroy(slide);
	}
	object_unref((struct object *)stage);
	return ok;
}

const struct method push_method = {
	.name = "push",
	.help = "Put a stage, a picture or a video over the screen, for a while or until pop",
	.result = "With `queue`, the `id` that its events have, and how many are now `queued`",
	.params = { slide_properties, push_params, picture_properties, output_params },
	.params_size = sizeof(struct push_params),
	.positional = { "stage" },
	.bindable = true,
	.run = run_push,
};

struct pop_params {
	json_t *transition;
	bool all;
};

static const struct property pop_params[] = {
	{ FIELD(struct pop_params, transition), TRANSITION,
	  .help = "How to go back; by default as the push came" },
	{ FIELD(struct pop_params, all), .type = PROPERTY_BOOLEAN,
	  .help = "End every push, and empty the queue" },
	{ 0 },
};

static bool run_pop(struct call *call, const void *data, json_t *json)
{
	const struct pop_params *params = data;
	struct shell *shell = shell_for(call->transaction);
	struct transition_options transition;
	properties_init(transition_properties, &transition);
	bool ok = !params->transition ||
	          (transition_from_json(params->transition, &transition, call->error) &&
	           transition_fetch_mask(call->transaction, &transition));
	/* So that the next is on by the time of the answer. */
	if (!params->all && shell->stack.top == 1 && shell->queue.is_fetching)
		transaction_block(call->transaction, &shell->group->players.steps);
	if (ok && !transaction_is_waiting(call->transaction)) {
		transaction_commit(call->transaction);
		/* A push may run out just before its pop, which is nobody's mistake. */
		bool popped = shell->stack.top > 0;
		if (params->all)
			shell_pop_all(shell, params->transition ? &transition : NULL);
		else if (popped)
			shell_pop(shell, params->transition ? &transition : NULL);
		call->result = json_pack("{s:b}", "popped", popped);
	}
	properties_finish(transition_properties, &transition);
	return ok;
}

const struct method pop_method = {
	.name = "pop",
	.help = "End the latest push",
	.result = "`popped`, which is false if no push was on",
	.params = { pop_params, output_params },
	.params_size = sizeof(struct pop_params),
	.bindable = true,
	.run = run_pop,
};
