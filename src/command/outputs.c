/* The methods that list the outputs and switch them. */
#include "command/outputs.h"

#include "command/request.h"
#include "command/value.h"

json_t *output_to_json(const struct display *display)
{
	struct screen_stats stats = screen_stats(display->screen);
	struct box area = screen_area(display->screen);
	const struct stage *stage = screen_stage(display->screen);
	/* clang-format off */
	return json_pack("{so so ss so* si si ss?}",
		"output", text_to_json(display->name),
		"connector", text_to_json(display_connector(display)),
		"state", screen_state_name(stats.state),
		"reason", stats.reason ? text_to_json(stats.reason) : NULL,
		"width", area.width,
		"height", area.height,
		"stage", stage && stage->object.parent ? stage->object.name : NULL);
	/* clang-format on */
}

static bool run_outputs(struct request *request, const void *params, json_t *json)
{
	json_t *outputs = json_array();
	display_for_each(display, request->server)
		json_array_append_new(outputs, output_to_json(display));
	request->result = json_pack("{so}", "outputs", outputs);
	return true;
}

const struct method outputs_method = {
	.name = "outputs",
	.help = "List the outputs, each with its state, size and stage",
	.result = "The `outputs`, each with its `output`, `connector`, `state`, `stage`, `width`, "
		  "`height`, and any `reason`",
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

static bool run_power(struct request *request, const void *data, json_t *json)
{
	const struct power_params *params = data;
	struct display *display = request_display(request);
	if (params->state < 0)
		request->result = json_pack("{ss}", "state",
		                            power_names[display->is_off ? POWER_OFF : POWER_ON]);
	else
		display_set_power(display, params->state == POWER_ON);
	return true;
}

const struct method power_method = {
	.name = "power",
	.help = "Switch a screen off or on",
	.result = "The `state`, if it was not given",
	.params = { power_params, output_params },
	.params_size = sizeof(struct power_params),
	.positional = { "state" },
	.run = run_power,
};
