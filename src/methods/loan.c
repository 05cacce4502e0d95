/* The methods that lend the display and the controls to another program, and take them back. */

#include "shell/loan.h"
#include "server/request.h"
#include "server/session.h"

static bool check_is_not_anothers(const struct loan *loan, struct call *call)
{
	return !loan->shell || loan->is_detached || loan->asker == call->request->session->serial ||
	       error_set(call->error,
	                 "the output \"%s\" is lent on another connection, which alone can take it "
	                 "back; end the program that has it",
	                 screen_name(loan->shell->screen));
}

struct release_params {
	bool detach;
	int script;
};

static const struct property release_params[] = {
	{ FIELD(struct release_params, detach), .type = PROPERTY_BOOLEAN,
	  .help = "Let the loan outlive this connection, until acquire or 30 s without use" },
	{ FIELD(struct release_params, script), INTEGER(0, INT32_MAX),
	  .help = "The id of a process that keeps a detached loan in use while it lives" },
	{ 0 },
};

static bool run_release(struct call *call, const void *data, json_t *json)
{
	const struct release_params *params = data;
	const struct loan *loan = &call->server->shells->loan;
	struct shell *shell = shell_for(call->transaction);
	uint64_t session = call->request->session->serial;
	if (!check_is_not_anothers(loan, call))
		return false;
	if (!loan->shell)
		loan_begin(shell, session, params->detach);
	else if (!shell->is_lent || params->detach != loan->is_detached)
		return error_set(call->error,
		                 "the output \"%s\" is lent already; \"acquire\" takes it back",
		                 screen_name(loan->shell->screen));
	if (params->detach)
		loan_renew(shell->group, session, params->script);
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
	if (!check_is_not_anothers(&call->server->shells->loan, call))
		return false;
	loan_end(call->server->shells);
	return true;
}

const struct method acquire_method = {
	.name = "acquire",
	.help = "Take back what release has lent",
	.run = run_acquire,
};
