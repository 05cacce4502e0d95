#include "tools/cli/command.h"

#include <err.h>
#include <string.h>
#include <syslog.h>

#include "client/client.h"
#include "tools/cli/background.h"
#include "tools/cli/batch.h"
#include "tools/cli/events.h"
#include "tools/cli/help.h"
#include "tools/cli/params.h"
#include "tools/cli/print.h"
#include "tools/cli/queue.h"
#include "tools/cli/screenshot.h"
#include "tools/cli/slides.h"
#include "tools/cli/tree.h"
#include "tools/cli/value.h"

struct command {
	bool in_background, wants_json;
	bool is_events; /* `subscribe` for people, with a default */
	struct scanstage *client;
	json_t *description;
	const char *name;
	struct arguments arguments;
	struct error error;
};

static enum exit_status check(struct command *command, enum scanstage_status status)
{
	if (status == SCANSTAGE_OK)
		return EXIT_DONE;
	error_format(&command->error, "%s", scanstage_error(command->client));
	if (status == SCANSTAGE_REFUSED)
		return EXIT_REFUSED;
	return status == SCANSTAGE_INVALID ? EXIT_USAGE : EXIT_UNREACHABLE;
}

static enum exit_status call(struct command *command, const char *method, const json_t *params,
                             json_t **result)
{
	char *request = params ? json_dumps(params, JSON_COMPACT) : NULL;
	char *answer;
	enum scanstage_status status = scanstage_call(command->client, method, request, &answer);
	*result = answer ? json_loads(answer, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL) : NULL;
	free(answer);
	free(request);
	return check(command, status);
}

static bool is_method(const struct command *command, const char *name)
{
	return strcmp(command->name, name) == 0;
}

static bool prepare(struct command *command, char *const *words, json_t *params)
{
	struct error *error = &command->error;
	const json_t *method =
		json_object_get(json_object_get(command->description, "methods"), command->name);
	if (!method)
		return error_set(error, "there is no method \"%s\"; `scanstage help` lists them",
		                 command->name);
	if (!arguments_init(&command->arguments, command->name, method, words, error))
		return false;
	if (is_method(command, "batch") && !batch_fill(params, &command->arguments, error))
		return false;
	if (is_method(command, "screenshot") &&
	    !screenshot_check_path(command->arguments.own, error))
		return false;
	if (command->is_events && !words[0])
		json_object_set_new(params, "events", events_by_default(command->description));
	/* This connection ends at once, and a loan that was tied to it would too. */
	if (is_method(command, "release") && !arguments_find(&command->arguments, "detach"))
		json_object_set_new(params, "detach", json_true());
	return slides_fill(params, &command->arguments, command->name, error) &&
	       params_fill(params, &command->arguments, method,
	                   json_object_get(command->description, "types"), error);
}

static enum exit_status print_property(struct command *command, const json_t *object)
{
	json_t *value = json_object_get(object, command->arguments.own);
	if (!value) {
		error_format(&command->error,
		             "there is no property \"%s\"; see `scanstage help %s`",
		             command->arguments.own, field_type(object));
		return EXIT_REFUSED;
	}
	if (command->wants_json) {
		print_json_line(stdout, value);
	} else {
		print_bare(stdout, value);
		putchar('\n');
	}
	return EXIT_DONE;
}

static enum exit_status present(struct command *command, json_t *result)
{
	const char *own = command->arguments.own;
	if (is_method(command, "screenshot"))
		return screenshot_save(result, own, &command->error) ? EXIT_DONE : EXIT_REFUSED;
	if (is_method(command, "subscribe"))
		return check(command, events_print(command->client,
		                                   command->wants_json || !command->is_events));
	if (is_method(command, "get") && own)
		return print_property(command, result);
	if (command->wants_json) {
		print_json_line(stdout, result);
	} else if (is_method(command, "tree")) {
		tree_print(stdout, result);
	} else if (!json_is_object(result) || json_object_size(result) > 0) {
		print_pretty(stdout, result);
		putchar('\n');
	}
	return EXIT_DONE;
}

/* With nobody to tell, a refusal is left to the daemon's log. */
static enum exit_status notify(struct command *command, const json_t *params)
{
	char *request = json_dumps(params, JSON_COMPACT);
	enum scanstage_status status = scanstage_notify(command->client, command->name, request);
	free(request);

	/* The next in the queue may build on this request, unless it only decodes pictures. */
	bool only_decodes = is_method(command, "preload") ||
	                    (is_method(command, "show") && !json_object_get(params, "file"));
	if (status == SCANSTAGE_OK && !only_decodes)
		status = scanstage_call(command->client, "stats", NULL, NULL);
	return check(command, status);
}

static enum exit_status run_method(struct command *command, char *const *words)
{
	json_t *params = json_object();
	json_t *result = NULL;
	enum exit_status status = EXIT_USAGE;
	bool wants_result = !command->in_background || is_method(command, "screenshot");
	if (prepare(command, words, params))
		status = wants_result ? call(command, command->name, params, &result)
		                      : notify(command, params);
	if (status == EXIT_DONE && wants_result)
		status = present(command, result);
	json_decref(result);
	json_decref(params);
	arguments_finish(&command->arguments);
	return status;
}

static enum exit_status run_help(struct command *command, const char *topic)
{
	if (!topic && command->wants_json) {
		print_json_line(stdout, command->description);
	} else if (!topic) {
		help_index(command->description);
	} else if (!(command->wants_json ? help_topic_as_json : help_topic)(command->description,
	                                                                    topic)) {
		error_format(&command->error,
		             "\"%s\" is no method, type or event; `scanstage help` lists them",
		             topic);
		return EXIT_USAGE;
	}
	return EXIT_DONE;
}

static enum exit_status connect_in_turn(struct command *command, char *const *words)
{
	if (command->in_background)
		return background_connect(command->client, words, &command->error) ? EXIT_DONE
		                                                                   : EXIT_REFUSED;
	enum exit_status status = check(command, scanstage_connect(command->client));
	if (status == EXIT_DONE)
		queue_wait_until_served(client_socket_path(command->client));
	return status;
}

enum exit_status command_run(const struct command_options *options, char *const *words)
{
	struct command command = { .client = scanstage_create(options->socket_path),
		                   .name = words[0],
		                   .wants_json = options->wants_json };
	command.is_events = is_method(&command, "events");
	if (command.is_events)
		command.name = "subscribe";
	bool is_help = is_method(&command, "help"), wants_help = options->wants_help;
	command.in_background = options->no_wait && !is_help && !wants_help && !command.is_events;
	client_lend_from_process(command.client);
	enum exit_status status = connect_in_turn(&command, words);
	if (status == EXIT_DONE)
		status = call(&command, "describe", NULL, &command.description);

	if (status == EXIT_DONE && (is_help || wants_help)) {
		status = run_help(&command, is_help ? words[1] : words[0]);
	} else if (status == EXIT_DONE) {
		status = run_method(&command, words + 1);
	} else if (is_help && !words[1] && !command.wants_json) {
		help_usage(stdout);
		status = EXIT_DONE;
	} else if (is_help || wants_help) {
		warnx("this help comes from the daemon; `scanstage --help` works without it");
	}
	if (status != EXIT_DONE)
		warnx("%s", command.error.message);
	if (status != EXIT_DONE && command.in_background)
		syslog(LOG_USER | LOG_ERR, "%s: %s", command.name, command.error.message);
	json_decref(command.description);
	scanstage_destroy(command.client);
	return status;
}
