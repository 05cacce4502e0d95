#include "tools/cli/record/record.h"

#include <err.h>
#include <getopt.h>
#include <jansson.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/socket_path.h"
#include "tools/cli/record/gif.h"
#include "tools/cli/record/recorder.h"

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

static bool read_number(const char *option, double least, double most, double *number)
{
	char *end;
	*number = strtod(optarg, &end);
	if (end != optarg && !*end && *number >= least && *number <= most)
		return true;
	warnx("--%s takes a number from %g to %g, not \"%s\"", option, least, most, optarg);
	return false;
}

static bool read_shrink(int *shrink)
{
	double number;
	if (!read_number("shrink", 1, MAX_SHRINK, &number))
		return false;
	*shrink = (int)number;
	if (*shrink != number)
		warnx("--shrink takes a whole number, not \"%s\"", optarg);
	return *shrink == number;
}

static bool read_option(int option, struct record_options *given)
{
	switch (option) {
	case 'f':
		return given->follows = true;
	case 'j':
		return given->wants_json = true;
	case 'q':
		return given->is_quiet = true;
	case 'o':
		return (given->output = optarg);
	case 's':
		return (given->socket_path = optarg);
	case 'k':
		return read_shrink(&given->shrink);
	case 'r':
		return read_number("rate", 0.1, GIF_MAX_RATE, &given->rate);
	case 't':
		return read_number("seconds", 0.02, GIF_MAX_SECONDS, &given->seconds);
	default:
		warnx("see `scanstage record --help`");
		return false;
	}
}

static bool is_utf8(const char *text)
{
	json_t *string = json_string(text);
	bool is_sound = string;
	json_decref(string);
	return is_sound;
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
	return given->output && !is_utf8(given->output) ? "--output is not UTF-8 text" : NULL;
}

int record_command(int argc, char **argv, const char *socket_path, bool wants_json)
{
	static const struct option options[] = {
		{ "follow", no_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ "json", no_argument, NULL, 'j' },
		{ "output", required_argument, NULL, 'o' },
		{ "quiet", no_argument, NULL, 'q' },
		{ "rate", required_argument, NULL, 'r' },
		{ "seconds", required_argument, NULL, 't' },
		{ "shrink", required_argument, NULL, 'k' },
		{ "socket", required_argument, NULL, 's' },
		{ 0 },
	};
	struct record_options given = {
		.socket_path = socket_path,
		.seconds = 10,
		.rate = 30,
		.shrink = 1,
		.wants_json = wants_json,
	};
	optind = 0;
	for (int option; (option = getopt_long(argc, argv, "hq", options, NULL)) != -1;) {
		if (option == 'h') {
			record_print_help();
			return EXIT_DONE;
		}
		if (!read_option(option, &given))
			return EXIT_USAGE;
	}
	const char *mistake = find_mistake(&given, argv + optind);
	if (mistake) {
		warnx("%s", mistake);
		return EXIT_USAGE;
	}

	char *path = given.socket_path ? xstrdup(given.socket_path) : default_socket_path();
	given.path = argv[optind];
	given.socket_path = path;
	enum exit_status status = recorder_run(&given);
	free(path);
	return status;
}
