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
#include "tools/cli/patience.h"
#include "tools/cli/print.h"
#include "tools/cli/screenshot.h"
#include "tools/cli/script.h"
#include "tools/cli/slides.h"
#include "tools/cli/tree.h"
#include "tools/cli/value.h"
#include "tools/connection.h"

struct command {
	bool in_background, wants_json;
	bool is_events;               /* `subscribe` for people, with a default */
	struct connection connection; /* its `error` takes the command's own too */
	json_t *description;
	const char *name;
	struct arguments arguments;
	pid_t script; /* for `release` */
};

static bool is_method(const struct command *command, const char *name)
{
	return strcmp(command->name, name) == 0;
}

/* In the background, a timer ends the wait. */
static json_t *call_once(struct command *command, const char *method, json_t *params)
{
	return command->in_background
	               ? connection_call(&command->connection, method, params, NO_DEADLINE)
	               : patient_call(&command->connection, method, params);
}

static json_t *call(struct command *command, const char *method, json_t *params)
{
	struct connection *connection = &command->connection;
	json_t *result = call_once(command, method, json_incref(params));
	if (connection->status == SCANSTAGE_REFUSED &&
	    client_retry_by_path(connection->client, connection->error.message)) {
		result = call_once(command, method, json_incref(params));
		if (connection->status == SCANSTAGE_REFUSED)
			client_explain_by_path(&connection->error);
	}
	json_decref(params);
	return result;
}

/* This connection ends at once, and a loan that was tied to it would too. */
static void fill_release(const struct command *command, json_t *params)
{
	const struct arguments *arguments = &command->arguments;
	if (!arguments_find(arguments, "detach"))
		json_object_set_new(params, "detach", json_true());
	if (!arguments_find(arguments, "script"))
		json_object_set_new(params, "script", json_integer(command->script));
}

static bool prepare(struct command *command, char *const *words, json_t *params)
{
	struct error *error = &command->connection.error;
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
	if (is_method(command, "release"))
		fill_release(command, params);
	slides_fill(params, &command->arguments, command->name);
	return params_fill(params, &command->arguments, method,
	                   json_object_get(command->description, "types"), error);
}

static enum exit_status print_property(struct command *command, const json_t *object)
{
	json_t *value = json_object_get(object, command->arguments.own);
	if (!value) {
		error_format(&command->connection.error,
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
	struct connection *connection = &command->connection;
	const char *own = command->arguments.own;
	if (is_method(command, "screenshot"))
		return screenshot_save(connection, own, &connection->error) ? EXIT_DONE
		                                                            : EXIT_REFUSED;
	if (is_method(command, "subscribe")) {
		bool as_json = command->wants_json || !command->is_events;
		connection_check(connection, events_print(connection->client, as_json));
		return connection_exit_status(connection);
	}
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
static void notify(struct command *command, json_t *params)
{
	struct connection *connection = &command->connection;
	connection_check(connection, client_notify(connection->client, command->name, params));

	/* The next in the queue may build on this request, unless it only decodes pictures. */
	bool only_decodes = is_method(command, "preload") ||
	                    (is_method(command, "show") && !json_object_get(params, "file"));
	if (connection->status == SCANSTAGE_OK && !only_decodes)
		call(command, "stats", NULL);
}

static enum exit_status send_request(struct command *command, json_t *params)
{
	struct connection *connection = &command->connection;
	if (command->in_background && !is_method(command, "screenshot"))
		notify(command, params);
	else if (call(command, command->name, json_incref(params)))
		return present(command, connection->result);
	return connection_exit_status(connection);
}

/* A bare word that was taken for a file may have been meant for the stage of that name. */
static void hint_at_stage(struct command *command, char *const *words)
{
	struct error refusal = command->connection.error;
	for (; *words; words++) {
		if (strcmp(key_for_slide(*words), "stage") == 0 || !strstr(refusal.message, *words))
			continue;
		const json_t *object = call(command, "get", json_pack("{ss}", "path", *words));
		if (strcmp(field_type(object), "stage") == 0) {
			error_format(&refusal, "%s; for the stage of that name, write stage=%s",
			             refusal.message, *words);
			break;
		}
	}
	command->connection.error = refusal;
}

static enum exit_status run_method(struct command *command, char *const *words)
{
	json_t *params = json_object();
	enum exit_status status =
		prepare(command, words, params) ? send_request(command, params) : EXIT_USAGE;
	if (status == EXIT_REFUSED && (is_method(command, "show") || is_method(command, "push")))
		hint_at_stage(command, words);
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
		error_format(&command->connection.error,
		             "\"%s\" is no method, type or event; `scanstage help` lists them",
		             topic);
		return EXIT_USAGE;
	}
	return EXIT_DONE;
}

/* The whole description would take longer than all the rest of a command. */
static json_t *describe_part(struct command *command, char *const *words)
{
	json_t *part = call(command, "describe",
	                    json_pack("{so so}", "method", value_from_bytes(command->name),
	                              "properties", key_parts_in(words)));
	/* As for too many keys, or a name that is not UTF-8. */
	bool is_refused = !part && command->connection.status != SCANSTAGE_UNREACHABLE;
	return is_refused ? call(command, "describe", NULL) : part;
}

/* Connects in its turn, and fetches the description. */
static enum exit_status start(struct command *command, char *const *words, bool needs_all)
{
	struct connection *connection = &command->connection;
	if (command->in_background) {
		if (!background_connect(connection->client, words, 0, &connection->error))
			return EXIT_REFUSED;
	} else if (!patient_open(connection)) {
		return EXIT_UNREACHABLE;
	}
	command->description = json_incref(needs_all ? call(command, "describe", NULL)
	                                             : describe_part(command, words));
	return connection_exit_status(connection);
}

enum exit_status command_run(const struct command_options *options, char *const *words)
{
	struct command command = { .name = words[0], .wants_json = options->wants_json };
	command.is_events = is_method(&command, "events");
	if (command.is_events)
		command.name = "subscribe";
	if (is_method(&command, "release"))
		command.script = script_find(); /* before --no-wait leaves it behind */
	bool is_help = is_method(&command, "help"), wants_help = options->wants_help;
	command.in_background = options->no_wait && !is_help && !wants_help && !command.is_events;
	connection_init(&command.connection, options->socket_path);
	client_serve_files_from_process(command.connection.client);

	enum exit_status status =
		start(&command, words, is_help || wants_help || command.is_events);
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
		warnx("%s", command.connection.error.message);
	if (status != EXIT_DONE && command.in_background)
		syslog(LOG_USER | LOG_ERR, "%s: %s", command.name,
		       command.connection.error.message);
	json_decref(command.description);
	connection_finish(&command.connection);
	return status;
}
