/* The methods that lend the display and the controls to another program, and take them back. */

#include "shell/loan.h"
#include "base/log.h"
#include "server/request.h"
#include "server/session.h"

static bool refuse_as_lent(const struct loan *loan, struct error *error)
{
	return error_set(error, "the output \"%s\" is lent %s", screen_name(loan->shell->screen),
	                 loan->holder ? "on another connection, which alone can take it back; "
	                                "end the program that has it"
	                              : "already; \"acquire\" takes it back");
}

struct release_params {
	bool detach;
};

static const struct property release_params[] = {
	{ FIELD(struct release_params, detach), .type = PROPERTY_BOOLEAN,
	  .help = "Let the loan outlive this connection, until any client sends acquire" },
	{ 0 },
};

static bool run_release(struct call *call, const void *data, json_t *json)
{
	const struct release_params *params = data;
	struct loan *loan = &call->server->shells->loan;
	uint64_t session = call->request->session->serial;
	struct loan wanted = { shell_for(call->transaction), params->detach ? 0 : session };
	if (loan->shell && loan->holder && loan->holder != session)
		return refuse_as_lent(loan, call->error);
	if (loan->shell)
		return (wanted.shell->is_lent && wanted.holder == loan->holder) ||
		       refuse_as_lent(&(struct loan){ loan->shell, 0 }, call->error);

	log_info("lending the output \"%s\"", screen_name(wanted.shell->screen));
	*loan = wanted;
	loan_apply(call->server->shells);
	return true;
}

const struct method release_method = {
	.name = "release",
	.help = "Lend the display and the input to another program, while this connection lasts",
	.params = { release_params, output_params },
	.params_size = sizeof(struct release_params),
	.run = run_release,
};

static bool run_acquire(struct call *call, const void *params, json_t *json)
{
	const struct loan *loan = &call->server->shells->loan;
	if (loan->holder && loan->holder != call->request->session->serial)
		return refuse_as_lent(loan, call->error);
	loan_end(call->server->shells);
	return true;
}

const struct method acquire_method = {
	.name = "acquire",
	.help = "Take back what release has lent",
	.run = run_acquire,
};
