#include "controls/schedule_run.h"

#include <string.h>

#include "base/choice.h"
#include "base/log.h"
#include "base/timer.h"
#include "shell/shell.h"

static void light_screens(struct schedule_run *run)
{
	shell_for_each(shell, run->server->shells) {
		if (shell->darkened_by == EARLIER_RULE) {
			shell->darkened_by = NO_RULE;
			shell_set_power(shell, true);
		}
	}
}

static bool run_request(struct transaction *transaction)
{
	struct schedule_run *run = CONTAINER_OF(transaction, struct schedule_run, transaction);
	json_t *call = run->requests.items[run->next]->json;
	json_t *params = json_object_get(call, "params");
	const struct method *method = method_of_call(run->server, call, &transaction->error);
	if (!method_call(method, transaction, NULL, params, NULL))
		return error_prefix(&transaction->error, "%s", method->name);
	if (strcmp(method->name, "power") == 0 && json_is_string(json_object_get(params, "state")))
		shell_for(transaction)->darkened_by =
			shell_for(transaction)->is_off ? THIS_RULE : NO_RULE;
	return true;
}

static void go_on(struct transaction *transaction);

static void begin(struct schedule_run *run, const struct binding *request)
{
	struct transaction *transaction = &run->transaction;
	transaction_init(transaction, run->server, run_request, go_on);
	/* The same for a retry, which so gives way to whatever has been shown since. */
	transaction->serial = run->serial;
	transaction->is_trusted = request->is_trusted;
	transaction->is_scheduled = true;
	file_set_reset(&transaction->files, file_access_renew(request->access, request->folder));
}

static void end(struct schedule_run *run)
{
	if (run->transaction.tries)
		transaction_finish(&run->transaction);
	run->transaction.tries = 0;
}

static void go_on(struct transaction *transaction)
{
	struct schedule_run *run = CONTAINER_OF(transaction, struct schedule_run, transaction);
	for (; schedule_run_is_busy(run); run->next++) {
		struct binding **request = &run->requests.items[run->next];
		if (!*request)
			continue;
		if (!transaction->tries)
			begin(run, *request);
		enum try_outcome outcome = transaction_try(transaction);
		if (outcome == TRY_WAITING)
			return;
		bool has_failed = outcome == TRY_ROLLED_BACK;
		run->lacks_file |= has_failed && transaction->files.failures;
		if (has_failed && !run->is_retry)
			log_client("schedule: %s: %s", run->origin, transaction->error.message);
		end(run);
		/* Any failure after a missing file is kept too: it may need that stage. */
		if (!has_failed || !run->lacks_file) {
			resource_unref(&(*request)->resource);
			*request = NULL;
		}
	}
	light_screens(run);
	/* No watch would tell of a mount. */
	if (run->lacks_file && !run->server->clock->manual)
		start_timer(run->timer, SCHEDULE_RETRY_SECONDS * NS_PER_SECOND);
	run->done(run);
}

static void go_through(struct schedule_run *run, bool is_retry)
{
	run->next = 0;
	run->is_retry = is_retry;
	run->lacks_file = false;
	go_on(&run->transaction);
}

void schedule_run_retry(struct schedule_run *run)
{
	if (run->lacks_file && !schedule_run_is_busy(run))
		go_through(run, true);
}

static int handle_timer(sd_event_source *timer, uint64_t time, void *run)
{
	schedule_run_retry(run);
	return 0;
}

static void drop_requests(struct schedule_run *run)
{
	end(run);
	array_for_each(request, &run->requests)
		resource_unref((struct resource *)*request);
	run->requests.count = 0;
	free(run->origin);
}

static bool calls(const struct binding *request, const char *const *methods)
{
	const char *method = json_string_value(json_object_get(request->json, "method"));
	return choice_find(methods, method) >= 0;
}

static bool is_restored(const struct binding *request)
{
	return calls(request,
	             (const char *const[]){ "show", "playlist", "overlay", "vars", "count", NULL });
}

bool rule_shows(const struct rule *rule)
{
	array_for_each(request, &rule->requests)
		if (calls(*request, (const char *const[]){ "show", "playlist", NULL }))
			return true;
	return false;
}

void schedule_run_start(struct schedule_run *run, const struct rule *rule, char *origin,
                        uint64_t serial, bool is_resumed)
{
	drop_requests(run);
	array_for_each(request, &rule->requests)
		if (!is_resumed || !is_restored(*request))
			*array_push(&run->requests) =
				binding_from_resource(resource_ref(&(*request)->resource));
	run->origin = origin;
	run->serial = serial;
	run->is_resumed = is_resumed;
	shell_for_each(shell, run->server->shells)
		if (shell->darkened_by == THIS_RULE)
			shell->darkened_by = EARLIER_RULE;
	go_through(run, false);
}

void schedule_run_init(struct schedule_run *run, struct server *server,
                       void (*done)(struct schedule_run *run))
{
	*run = (struct schedule_run){ .server = server, .done = done };
	run->timer = add_timer(server->loop, handle_timer, run);
}

void schedule_run_finish(struct schedule_run *run)
{
	drop_requests(run);
	array_finish(&run->requests);
	sd_event_source_disable_unref(run->timer);
}
