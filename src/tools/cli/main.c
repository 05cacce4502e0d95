#include <err.h>
#include <getopt.h>
#include <string.h>

#include "tools/cli/command.h"
#include "tools/cli/complete/complete.h"
#include "tools/cli/events.h"
#include "tools/cli/feed.h"
#include "tools/cli/help.h"
#include "tools/cli/marquee/marquee.h"
#include "tools/cli/patience.h"
#include "tools/cli/record/record.h"
#include "tools/cli/run.h"
#include "tools/option_table.h"

/* With a "+" in `letters` it stops at the first word. Returns false if there is no more to do. */
static bool read_options(int argc, char **argv, const char *letters, struct command_options *given)
{
	bool wants_version = false;
	const struct option_row rows[] = {
		{ "help", 'h', .flag = &given->wants_help },
		{ "json", .flag = &given->wants_json },
		{ "no-wait", .flag = &given->no_wait },
		{ "socket", .text = &given->socket_path },
		{ "version", .flag = &wants_version },
		{ 0 },
	};
	option_table_read(rows, argc, argv, letters, "see `scanstage --help`");
	if (wants_version)
		puts(PACKAGE_STRING);
	return !wants_version;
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
	else if (is_word(topic, "feed"))
		feed_print_help();
	else if (is_word(topic, "marquee"))
		marquee_print_help();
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
	if (!read_options(argc, argv, "+h", &given) || print_own_help(&given, argv + optind))
		return EXIT_DONE;
	char **words = argv + optind;
	/* The options after a program's name are its own. */
	if (is_word(words[0], "run"))
		return run_program(argc - optind, words, given.socket_path);
	if (is_word(words[0], "marquee"))
		return marquee_command(argc - optind, words, given.socket_path);
	patience_check_setting();
	if ((is_word(words[0], "record") || is_word(words[0], "feed")) && given.no_wait) {
		warnx("%s cannot take --no-wait; put & after it instead", words[0]);
		return EXIT_USAGE;
	}
	if (is_word(words[0], "feed"))
		return feed_command(argc - optind, words, given.socket_path);
	if (is_word(words[0], "record"))
		return record_command(argc - optind, words, given.socket_path, given.wants_json);

	if (!read_options(argc, argv, "h", &given) || print_own_help(&given, argv + optind))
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
