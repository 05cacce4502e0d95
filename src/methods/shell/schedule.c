/* The method that sets the schedule, from its parameters or from a file, or asks about it. */
#include "controls/controls.h"
#include "state/state.h"

struct set_params {
	struct schedule_params schedule; /* first, where schedule_properties expects it */
	struct file_value file;
};

static const struct property file_params[] = {
	{ FIELD(struct set_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "The other parameters as JSON, which is read again when it is saved" },
	{ 0 },
};

static bool run_schedule(struct call *call, const void *data, json_t *json)
{
	const struct set_params *params = data;
	struct scheduler *scheduler = &call->server->controls->scheduler;
	struct transaction *transaction = call->transaction;
	const char *path = params->file.path;
	bool is_given = params->schedule.rules || params->schedule.otherwise;
	if (path && is_given)
		return error_set(call->error, "give either \"rules\" or \"file\"");

	/* A request is tried again once its rule has run, or a later one has overtaken it. */
	if ((path || is_given) && (!call->request || transaction->serial > scheduler->serial)) {
		struct schedule *schedule;
		if (!schedule_read(transaction, path, json, &schedule))
			return false;
		if (!schedule)
			return true;
		transaction_commit(transaction);
		state_keep(call, "schedule", json);
		scheduler_set(scheduler, schedule, path, transaction);
	}
	if (call->request && transaction->serial == scheduler->serial)
		scheduler_await(scheduler, transaction);
	call->result = scheduler_to_json(scheduler);
	return true;
}

const struct method schedule_method = {
	.name = "schedule",
	.help = "Run requests by the time of day and the date, or tell which rule holds",
	.result = "The number of `rules`, the index of the `rule` that holds and any `name`, the "
		  "local `time`, that of the `next` switch, and any `file`",
	.params = { schedule_properties, file_params },
	.params_size = sizeof(struct set_params),
	.positional = { "file" },
	.run = run_schedule,
};
