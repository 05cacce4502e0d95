/* Tells a client that reconnects whether this is the daemon that it knew. */
#include <string.h>
#include <systemd/sd-id128.h>

#include "server/method.h"

static bool run_identify(struct call *call, const void *params, json_t *json)
{
	/* A pid would not do: containers repeat them, and a forwarded socket hides them. */
	static sd_id128_t instance;
	int result = sd_id128_is_null(instance) ? sd_id128_randomize(&instance) : 0;
	if (result < 0)
		return error_set(call->error, "no random numbers: %s", strerror(-result));

	char text[SD_ID128_STRING_MAX];
	call->result = json_pack("{ss ss ss}", "instance", sd_id128_to_string(instance, text),
	                         "version", PACKAGE_VERSION, "clock",
	                         call->server->clock->manual ? "manual" : "real");
	return true;
}

const struct method identify_method = {
	.name = "identify",
	.help = "Say which run of the daemon this is, so that a client notices a restart",
	.result = "`instance`, which differs after each start; `version`; and `clock`",
	.run = run_identify,
};
