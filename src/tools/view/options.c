#include "tools/view/options.h"

#include <err.h>
#include <getopt.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

static const char usage[] =
	"usage: scanstage-view [OPTION...]\n"
	"       scanstage-view [OPTION...] FILE [-- DAEMON-OPTION...]\n"
	"\n"
	"Shows a daemon's picture in a window, and sends it the keys, the mouse and game\n"
	"controllers. With a stage FILE, it starts a headless daemon of its own, which\n"
	"loads the file again whenever it is saved. F11 switches to the full screen.\n"
	"\n"
	"  --socket PATH\n"
	"      The daemon's socket. Default: where `scanstage` looks; with FILE, a new one.\n"
	"  --output NAME\n"
	"      Which of the daemon's outputs to show. Default: main.\n"
	"  --scale FACTOR\n"
	"      The window's first size, from 0.1 to 16. Default: what fits the desktop.\n"
	"  --fullscreen\n"
	"      Starts on the full screen.\n"
	"  --view-only\n"
	"      Sends no input.\n"
	"  --rate HZ\n"
	"      The most pictures a second, from 0.1 to 240.\n"
	"      Default: every frame of a headless output, and up to 10 of a real display.\n"
	"  --help\n"
	"      Prints this.\n"
	"  --version\n"
	"      Prints the version.\n";

static const struct option long_options[] = {
	{ "socket", required_argument, NULL, 's' },
	{ "output", required_argument, NULL, 'o' },
	{ "scale", required_argument, NULL, 'x' },
	{ "rate", required_argument, NULL, 'r' },
	{ "fullscreen", no_argument, NULL, 'f' },
	{ "view-only", no_argument, NULL, 'w' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static double read_number(const char *flag, const char *text, double low, double high)
{
	char *end;
	double number = strtod(text, &end);
	if (*end || !(number >= low && number <= high))
		errx(EXIT_USAGE, "%s takes a number from %g to %g, not \"%s\"", flag, low, high,
		     text);
	return number;
}

static const char *read_text(const char *flag, const char *text)
{
	json_t *json = json_string(text);
	if (!json)
		errx(EXIT_USAGE, "%s takes UTF-8 text", flag);
	json_decref(json);
	return text;
}

static void read_option(struct options *options, int option)
{
	switch (option) {
	case 's':
		options->socket_path = optarg;
		break;
	case 'o':
		options->output = read_text("--output", optarg);
		break;
	case 'x':
		options->scale = read_number("--scale", optarg, 0.1, 16);
		break;
	case 'r':
		options->rate = read_number("--rate", optarg, 0.1, 240);
		break;
	case 'f':
		options->is_full_screen = true;
		break;
	case 'w':
		options->is_view_only = true;
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	case 'V':
		puts("scanstage-view " PACKAGE_VERSION);
		exit(EXIT_SUCCESS);
	default:
		errx(EXIT_USAGE, "see --help; the daemon's options go after the file and \"--\"");
	}
}

struct options options_parse(int count, char **arguments)
{
	int own = 1;
	while (own < count && strcmp(arguments[own], "--") != 0)
		own++;
	struct options options = { .daemon_flags = arguments + own + (own < count) };
	for (int option; (option = getopt_long(own, arguments, "h", long_options, NULL)) != -1;)
		read_option(&options, option);

	if (own - optind > 1)
		errx(EXIT_USAGE, "give one stage file, not %d", own - optind);
	if (optind < own)
		options.stage_file = arguments[optind];
	else if (*options.daemon_flags)
		errx(EXIT_USAGE, "options for the daemon need a stage file before the \"--\"");
	return options;
}
