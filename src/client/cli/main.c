#include <err.h>
#include <getopt.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "client/cli/background.h"
#include "client/cli/complete.h"
#include "client/cli/events.h"
#include "client/cli/help.h"
#include "client/cli/params.h"
#include "client/cli/print.h"
#include "client/cli/queue.h"
#include "client/cli/record.h"
#include "client/cli/run.h"
#include "client/cli/screenshot.h"
#include "client/cli/slides.h"
#include "client/cli/status.h"
#include "client/cli/tree.h"
#include "client/cli/value.h"
#include "client/client.h"

/* Far past the 4 MiB of a request, since indentation is not sent. */
#define MAX_BATCH_TEXT (32 << 20)

struct options {
	const char *socket_path;
	bool wants_help, wants_json, no_wait;
};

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

static json_t *read_requests(struct error *error)
{
	char *text = xcalloc(MAX_BATCH_TEXT + 2, 1);
	size_t length = fread(text, 1, MAX_BATCH_TEXT + 1, stdin);
	json_t *requests = NULL;
	if (ferror(stdin))
		error_format(error, "cannot be read");
	else if (length > MAX_BATCH_TEXT)
		error_format(error, "longer than %d MiB; send it in parts", MAX_BATCH_TEXT >> 20);
	else if (strlen(text) != length)
		error_format(error, "holds zero bytes, as UTF-16 does; save it as UTF-8");
	else
		requests = value_from_json(text, error);
	free(text);
	return requests;
}

/* batch's one word is JSON, or is "-" or absent for standard input. */
static bool prepare_batch(struct command *command, json_t *params)
{
	struct argument *given = arguments_find(&command->arguments, "requests");
	if (given && strcmp(given->text, "-") != 0) {
		given->form = ARGUMENT_JSON;
		return true;
	}
	if (!given && isatty(STDIN_FILENO))
		return error_set(&command->error,
		                 "batch needs a JSON list, as an argument or on standard input");
	if (given)
		arguments_remove(&command->arguments, given);
	return json_object_set_new(params, "requests", read_requests(&command->error)) == 0 ||
	       error_prefix(&command->error, "standard input");
}

static bool prepare_screenshot(struct command *command)
{
	const char *path = command->arguments.own;
	if (!path)
		return error_set(&command->error,
		                 "screenshot needs a file to write, or - for standard output");
	if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
		return error_set(&command->error,
		                 "standard output is a terminal; name a file, or redirect it");
	return true;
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
	if (is_method(command, "batch") && !prepare_batch(command, params))
		return false;
	if (is_method(command, "screenshot") && !prepare_screenshot(command))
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

static enum exit_status run(const struct options *options, char *const *words)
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

/* With a "+" in `letters` it stops at the first word. Returns -1 to go on, or else a status. */
static int read_options(int argc, char **argv, const char *letters, struct options *given)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },    { "json", no_argument, NULL, 'j' },
		{ "no-wait", no_argument, NULL, 'n' }, { "socket", required_argument, NULL, 's' },
		{ "version", no_argument, NULL, 'V' }, { 0 },
	};
	optind = 0;
	for (int option; (option = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
		switch (option) {
		case 'h':
			given->wants_help = true;
			break;
		case 'j':
			given->wants_json = true;
			break;
		case 'n':
			given->no_wait = true;
			break;
		case 's':
			given->socket_path = optarg;
			break;
		case 'V':
			puts(PACKAGE_STRING);
			return EXIT_DONE;
		default:
			warnx("see `scanstage --help`");
			return EXIT_USAGE;
		}
	}
	return -1;
}

static bool is_word(const char *word, const char *text)
{
	return word && strcmp(word, text) == 0;
}

/* The help of the words that are the command's own, and no method. */
static bool print_own_help(const struct options *given, char *const *words)
{
	const char *topic = given->wants_help ? words[0] : NULL;
	if (is_word(words[0], "help"))
		topic = words[1];
	if (is_word(topic, "run"))
		run_print_help();
	else if (is_word(topic, "record"))
		record_print_help();
	else if (is_word(topic, "events"))
		events_print_help();
	else
		return false;
	return true;
}

/* Gives an exit_status, or under `run` the program's. */
static int run_command_line(int argc, char **argv)
{
	if (argc == 4 && is_word(argv[1], "--complete")) {
		complete_line(argv[2], argv[3]);
		return EXIT_DONE;
	}
	struct options given = { 0 };
	int status = read_options(argc, argv, "+h", &given);
	if (status >= 0)
		return status;
	char **words = argv + optind;
	if (print_own_help(&given, words))
		return EXIT_DONE;
	/* The options after a program's name are its own. */
	if (is_word(words[0], "run"))
		return run_program(argc - optind, words, given.socket_path);
	if (is_word(words[0], "record") && given.no_wait) {
		warnx("record cannot take --no-wait; put & after it instead");
		return EXIT_USAGE;
	}
	if (is_word(words[0], "record"))
		return record_command(argc - optind, words, given.socket_path, given.wants_json);

	status = read_options(argc, argv, "h", &given);
	if (status >= 0)
		return status;
	if (print_own_help(&given, argv + optind))
		return EXIT_DONE;
	if (argv[optind])
		return run(&given, argv + optind);
	help_usage(given.wants_help ? stdout : stderr);
	return given.wants_help ? EXIT_DONE : EXIT_USAGE;
}

int main(int argc, char **argv)
{
	int status = run_command_line(argc, argv);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		warn("cannot write to standard output");
		return EXIT_REFUSED;
	}
	return status;
}
