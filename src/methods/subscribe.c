#include "server/events.h"
#include "server/request.h"
#include "server/session.h"
#include "server/value.h"

struct subscribe_params {
	json_t *events;
};

static const struct property subscribe_params[] = {
	{ FIELD(struct subscribe_params, events), .type = PROPERTY_LIST, .flags = PROPERTY_REQUIRED,
	  .choices = event_names, .help = "Names of events to add; an empty list stops them all" },
	{ 0 },
};

static bool run_subscribe(struct call *call, const void *data, json_t *json)
{
	static const struct property event = { .name = "events", CHOICE(event_names) };
	const struct subscribe_params *params = data;
	unsigned subscriptions =
		json_array_size(params->events) ? call->request->session->subscriptions : 0;
	size_t index;
	json_t *name;
	json_array_foreach(params->events, index, name) {
		union value value;
		if (!value_from_json(&event, name, &value, call->error))
			return false;
		subscriptions |= 1U << value.integer;
	}
	call->request->session->subscriptions = subscriptions;
	return true;
}

const struct method subscribe_method = {
	.name = "subscribe",
	.help = "Receive events on this connection",
	.params = { subscribe_params },
	.params_size = sizeof(struct subscribe_params),
	.positional = { "events" },
	.run = run_subscribe,
};
