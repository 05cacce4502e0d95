/* The methods that put something over what is on screen, and take it away again. */
#include "builder/transition.h"
#include "server/method.h"
#include "shell/shell.h"

/* Leaves `stage` NULL if there is nothing to push, or not yet. */
static bool prepare(struct transaction *transaction, struct slide *slide, struct stage **stage)
{
	struct shell *shell = shell_for(transaction);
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

static bool run_push(struct call *call, const void *data, json_t *json)
{
	struct transaction *transaction = call->transaction;
	if (shell_is_superseded(call))
		return true;
	struct slide *slide = slide_create(json, call->error);
	struct stage *stage = NULL;
	bool ok = slide && prepare(transaction, slide, &stage);
	if (ok && stage && stage->background.a < 255)
		ok = check_unshared(transaction, stage);
	if (ok && stage && !transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_push(shell_for(transaction), slide, stage);
	} else {
		slide_destroy(slide);
	}
	object_unref((struct object *)stage);
	return ok;
}

const struct method push_method = {
	.name = "push",
	.help = "Put a stage, a picture or a video over the screen, for a while or until pop",
	.params = { slide_properties, picture_properties, output_params },
	.params_size = sizeof(struct slide),
	.positional = { "stage" },
	.bindable = true,
	.run = run_push,
};

struct pop_params {
	json_t *transition;
};

static const struct property pop_params[] = {
	{ FIELD(struct pop_params, transition), TRANSITION,
	  .help = "How to go back; by default as the push came" },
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
	if (ok && !transaction_is_waiting(call->transaction)) {
		transaction_commit(call->transaction);
		/* A push may run out just before its pop, which is nobody's mistake. */
		bool popped = shell->stack.top > 0;
		if (popped)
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
