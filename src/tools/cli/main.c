#include <err.h>
#include <getopt.h>
#include <string.h>

#include "tools/cli/command.h"
#include "tools/cli/complete/complete.h"
#include "tools/cli/events.h"
#include "tools/cli/help.h"
#include "tools/cli/record/record.h"
#include "tools/cli/run.h"

/* With a "+" in `letters` it stops at the first word. Returns -1 to go on, or else a status. */
static int read_options(int argc, char **argv, const char *letters, struct command_options *given)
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
static bool print_own_help(const struct command_options *given, char *const *words)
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
	struct command_options given = { 0 };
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
		return command_run(&given, argv + optind);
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
