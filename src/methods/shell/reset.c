#include "state/state.h"

static bool run_reset(struct call *call, const void *params, json_t *json)
{
	state_reset(call->server->state, call->transaction);
	return true;
}

const struct method reset_method = {
	.name = "reset",
	.help = "Return to what the settings say, and forget the saved state",
	.run = run_reset,
};
