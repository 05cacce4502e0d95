#include "tools/view/options.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/option_table.h"
#include "tools/status.h"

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

struct options options_parse(int count, char **arguments)
{
	int own = 1;
	while (own < count && strcmp(arguments[own], "--") != 0)
		own++;
	struct options options = { .daemon_flags = arguments + own + (own < count) };
	bool wants_help = false, wants_version = false;
	const struct option_row rows[] = {
		{ "socket", .text = &options.socket_path },
		{ "output", .text = &options.output, .is_utf8 = true },
		{ "scale", .number = &options.scale, .min = 0.1, .max = 16 },
		{ "rate", .number = &options.rate, .min = 0.1, .max = 240 },
		{ "fullscreen", .flag = &options.is_full_screen },
		{ "view-only", .flag = &options.is_view_only },
		{ "help", 'h', .flag = &wants_help },
		{ "version", .flag = &wants_version },
		{ 0 },
	};
	option_table_read(rows, own, arguments, "h",
	                  "see --help; the daemon's options go after the file and \"--\"");
	if (wants_help || wants_version) {
		fputs(wants_help ? usage : "scanstage-view " PACKAGE_VERSION "\n", stdout);
		exit(EXIT_DONE);
	}

	if (own - optind > 1)
		errx(EXIT_USAGE, "give one stage file, not %d", own - optind);
	if (optind < own)
		options.stage_file = arguments[optind];
	else if (*options.daemon_flags)
		errx(EXIT_USAGE, "options for the daemon need a stage file before the \"--\"");
	return options;
}
