/* The methods that list the outputs and switch them. */
#include "server/method.h"
#include "shell/group.h"
#include "state/state.h"

static bool run_outputs(struct call *call, const void *params, json_t *json)
{
	json_t *outputs = json_array();
	shell_for_each(shell, call->server->shells)
		json_array_append_new(outputs, shell_to_json(shell));
	call->result = json_pack("{so}", "outputs", outputs);
	return true;
}

const struct method outputs_method = {
	.name = "outputs",
	.help = "List the outputs, each with its state, size and stage",
	.result = "The `outputs`, each with its `output`, `connector`, `state`, `stage`, `width`, "
		  "`height`, and any `reason`, `overlays` and number of `queued` pushes",
	.run = run_outputs,
};

enum power {
	POWER_OFF,
	POWER_ON,
};

struct power_params {
	int state; /* an enum power, or -1 */
};

static const char *const power_names[] = { [POWER_OFF] = "off", [POWER_ON] = "on", NULL };

static const struct property power_params[] = {
	{ FIELD(struct power_params, state), CHOICE(power_names), .flags = PROPERTY_OPTIONAL,
	  .help = "What to switch it to; without this, the answer says which it is" },
	{ 0 },
};

static bool run_power(struct call *call, const void *data, json_t *json)
{
	const struct power_params *params = data;
	struct shell *shell = shell_for(call->transaction);
	if (params->state < 0) {
		call->result = json_pack("{ss}", "state",
		                         power_names[shell->is_off ? POWER_OFF : POWER_ON]);
		return true;
	}
	shell_set_power(shell, params->state == POWER_ON);
	json_t *kept = json_pack("{ss}", "state", power_names[params->state]);
	state_keep(call, "power", kept);
	json_decref(kept);
	return true;
}

const struct method power_method = {
	.name = "power",
	.help = "Switch a screen off or on",
	.result = "The `state`, if it was not given",
	.params = { power_params, output_params },
	.params_size = sizeof(struct power_params),
	.positional = { "state" },
	.bindable = true,
	.run = run_power,
};
