#include "builder/reload.h"
#include "state/state.h"

struct load_params {
	struct file_value file;
	char *name;
	bool watch;
};

static const struct property load_params[] = {
	{ FIELD(struct load_params, file), FILE_OF(ASSET_DOCUMENT), .flags = PROPERTY_REQUIRED,
	  .help = "A stage as JSON, shaped like the parameters of add" },
	{ FIELD(struct load_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_FROM_CONTEXT,
	  .help = "What to call the stage; by default its path in the file, or the file's name" },
	{ FIELD(struct load_params, watch), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Load it again whenever it, or a file that it names, is saved" },
	{ 0 },
};

static bool run_load(struct call *call, const void *data, json_t *json)
{
	const struct load_params *params = data;
	if (params->name && !object_check_name(params->name, call->error))
		return error_prefix(call->error, "name");
	struct stage *stage;
	if (!(params->watch ? load_and_watch : load_stage_file)(
		    call->transaction, params->file.path, params->name, &stage))
		return false;
	if (stage && !transaction_is_waiting(call->transaction))
		state_keep_stage(call, json, stage);
	call->result = stage ? json_pack("{s:s}", "stage", stage->object.name) : NULL;
	return true;
}

const struct method load_method = {
	.name = "load",
	.help = "Make a stage from a file, replacing any that has its name",
	.result = "The `stage`: its name",
	.params = { load_params },
	.params_size = sizeof(struct load_params),
	.positional = { "file", "name" },
	.batchable = true,
	.run = run_load,
};
