#include "tools/cli/record/record.h"

#include <err.h>
#include <getopt.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "tools/cli/record/gif.h"
#include "tools/cli/record/recorder.h"
#include "tools/option_table.h"

#define MAX_SHRINK 16

void record_print_help(void)
{
	fputs("Usage: scanstage record [OPTION...] FILE.gif|-\n"
	      "Record the screen as a looping GIF. Ctrl+C ends it early, with a whole file.\n"
	      "\n"
	      "On the manual clock it steps time itself, and misses no picture.\n"
	      "\n"
	      "  --seconds N     How long to record, up to 600. Default: 10\n"
	      "  --rate N        Pictures a second, up to 50. Default: 30\n"
	      "  --shrink N      Keep one pixel in N each way, to undo the screen's scale\n"
	      "  --output NAME   Which screen; by default the main one\n"
	      "  --follow        Leave the manual clock to a program that is stepping it\n"
	      "  -q, --quiet     Print no progress\n"
	      "  --json          Print seconds, pictures, missed and bytes at the end\n",
	      stdout);
}

/* What is wrong with the words after the options, or NULL. */
static const char *find_mistake(const struct record_options *given, char *const *words)
{
	if (!words[0] || !words[0][0])
		return "record needs a file to write, as in `scanstage record out.gif`";
	if (words[1])
		return "record takes one file, and options such as --seconds 5";
	const char *extension = strrchr(basename(words[0]), '.');
	if (extension && strcasecmp(extension, ".gif") != 0)
		return "record writes a GIF; give the file a name that ends in .gif";
	if (strcmp(words[0], "-") == 0 && isatty(STDOUT_FILENO))
		return "standard output is a terminal; name a file, or redirect it";
	if (strcmp(words[0], "-") == 0 && given->wants_json)
		return "--json and the GIF cannot share standard output; name a file";
	return NULL;
}

int record_command(int argc, char **argv, const char *socket_path, bool wants_json)
{
	struct record_options given = {
		.socket_path = socket_path,
		.seconds = 10,
		.rate = 30,
		.wants_json = wants_json,
	};
	bool wants_help = false;
	double shrink = 1;
	const struct option_row rows[] = {
		{ "follow", .flag = &given.follows },
		{ "help", 'h', .flag = &wants_help },
		{ "json", .flag = &given.wants_json },
		{ "output", .text = &given.output, .is_utf8 = true },
		{ "quiet", 'q', .flag = &given.is_quiet },
		{ "rate", .number = &given.rate, .min = 0.1, .max = GIF_MAX_RATE },
		{ "seconds", .number = &given.seconds, .min = 0.02, .max = GIF_MAX_SECONDS },
		{ "shrink", .number = &shrink, .min = 1, .max = MAX_SHRINK },
		{ "socket", .text = &given.socket_path },
		{ 0 },
	};
	option_table_read(rows, argc, argv, "hq", "see `scanstage record --help`");
	if (wants_help) {
		record_print_help();
		return EXIT_DONE;
	}
	given.shrink = (int)shrink;
	if (given.shrink != shrink)
		errx(EXIT_USAGE, "--shrink takes a whole number, not \"%g\"", shrink);
	const char *mistake = find_mistake(&given, argv + optind);
	if (mistake)
		errx(EXIT_USAGE, "%s", mistake);
	given.path = argv[optind];
	return recorder_run(&given);
}
