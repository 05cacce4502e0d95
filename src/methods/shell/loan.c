/* The methods that lend the display and the controls to another program, and take them back. */

#include "server/request.h"
#include "server/session.h"
#include "shell/shell.h"

static bool check_is_not_anothers(const struct loan *loan, struct call *call)
{
	return !loan_is_on(loan) || loan->is_detached ||
	       loan->asker == call->request->session->serial ||
	       error_set(call->error,
	                 "the output \"%s\" is lent on another connection, which alone can take it "
	                 "back; end the program that has it",
	                 loan_name(loan));
}

struct release_params {
	bool detach;
	int script;
	char *lease, *output;
};

static const struct property release_params[] = {
	{ FIELD(struct release_params, detach), .type = PROPERTY_BOOLEAN,
	  .help = "Let the loan outlive this connection, until acquire or 30 s without use" },
	{ FIELD(struct release_params, script), INTEGER(0, INT32_MAX),
	  .help = "The id of a process that keeps a detached loan in use while it lives" },
	{ FIELD(struct release_params, lease), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "For `scanstage run`, which sends a socket with this token to lease one output" },
	{ FIELD(struct release_params, output), .type = PROPERTY_STRING,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "The name of an output, or of its connector; by default the main one" },
	{ 0 },
};

static bool refuse_as_lent(struct call *call)
{
	return error_set(call->error,
	                 "the output \"%s\" is lent already; \"acquire\" takes it back",
	                 loan_name(&call->server->shells->loan));
}

static bool run_release(struct call *call, const void *data, json_t *json)
{
	const struct release_params *params = data;
	struct shell_group *shells = call->server->shells;
	const struct loan *loan = &shells->loan;
	uint64_t session = call->request->session->serial;
	if (!check_is_not_anothers(loan, call))
		return false;
	if (params->lease && params->detach)
		return error_set(call->error, "a \"lease\" cannot be detached");
	if (params->lease)
		return loan_is_on(loan) ? refuse_as_lent(call)
		                        : loan_begin_lease(shells, params->output, session,
		                                           call->request->descriptor, params->lease,
		                                           call->error);

	struct screen *screen = screen_find(call->server->screens, params->output, call->error);
	if (!screen)
		return false;
	if (!loan_is_on(loan))
		loan_begin(shells, screen, session, params->detach);
	else if (loan->leases || !screen_slot(screen)->loan || params->detach != loan->is_detached)
		return refuse_as_lent(call);
	if (params->detach)
		loan_renew(shells, session, params->script);
	return true;
}

const struct method release_method = {
	.name = "release",
	.help = "Lend the display and the input to another program, while this connection lasts",
	.params = { release_params },
	.params_size = sizeof(struct release_params),
	.descriptor_key = "lease",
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
