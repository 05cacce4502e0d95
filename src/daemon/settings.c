#include "daemon/settings.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "pixel/names.h"

#define MAX_MODE_SIZE 4096
#define MAX_REFRESH 1000
#define MIN_TEXTURE_MB 4
#define MAX_TEXTURE_MB 2048

/* `parse` returns false for a value that is not as `values` describes. */
struct setting {
	const char *name, *values, *help;
	bool (*parse)(struct settings *settings, const char *value);
};

static int find_choice(const char *const *names, const char *value)
{
	for (int i = 0; names[i]; i++)
		if (strcasecmp(names[i], value) == 0)
			return i;
	return -1;
}

static bool parse_output(struct settings *settings, const char *value)
{
	settings->screen.output = value;
	return true;
}

static bool parse_side(const char *text, char **end, int *side)
{
	long pixels = strtol(text, end, 10);
	*side = (int)pixels;
	return pixels >= 1 && pixels <= MAX_MODE_SIZE;
}

static bool parse_mode(struct settings *settings, const char *value)
{
	struct screen_settings *screen = &settings->screen;
	char *end;
	if (!parse_side(value, &end, &screen->width) || (*end != 'x' && *end != 'X') ||
	    !parse_side(end + 1, &end, &screen->height))
		return false;
	if (*end != '@')
		return !*end;
	screen->refresh = strtod(end + 1, &end);
	return !*end && screen->refresh >= 1 && screen->refresh <= MAX_REFRESH;
}

static bool parse_format(struct settings *settings, const char *value)
{
	int format = find_choice(format_names, value);
	settings->screen.format = (enum scanstage_format)format;
	return format >= 0;
}

static bool parse_scanout_format(struct settings *settings, const char *value)
{
	static const char *const names[] = { "auto", "rgb565", "xrgb8888", NULL };
	static const enum scanstage_format formats[] = { SCANSTAGE_FORMAT_RGB565,
		                                         SCANSTAGE_FORMAT_XRGB8888 };
	int choice = find_choice(names, value);
	settings->screen.scanout_format = choice > 0 ? &formats[choice - 1] : NULL;
	return choice >= 0;
}

static bool parse_rotate(struct settings *settings, const char *value)
{
	static const char *const names[] = { "0", "90", "180", "270", NULL };
	settings->screen.quarter_turns = find_choice(names, value);
	return settings->screen.quarter_turns >= 0;
}

static bool parse_texture_budget(struct settings *settings, const char *value)
{
	char *end;
	long megabytes = strtol(value, &end, 10);
	settings->screen.texture_budget = (size_t)megabytes << 20;
	return !*end && megabytes >= MIN_TEXTURE_MB && megabytes <= MAX_TEXTURE_MB;
}

static bool parse_clock(struct settings *settings, const char *value)
{
	static const char *const names[] = { "real", "manual", NULL };
	int choice = find_choice(names, value);
	settings->manual_clock = choice == 1;
	return choice >= 0;
}

static bool parse_socket(struct settings *settings, const char *value)
{
	settings->socket = value;
	return true;
}

static bool parse_assets(struct settings *settings, const char *value)
{
	settings->assets = value;
	return true;
}

static bool parse_stage(struct settings *settings, const char *value)
{
	settings->stage = value;
	return true;
}

static bool parse_watch(struct settings *settings, const char *value)
{
	static const char *const names[] = { "false", "true", NULL };
	int choice = find_choice(names, value);
	settings->watches_stage = choice == 1;
	return choice >= 0;
}

static bool parse_camera_class(struct settings *settings, const char *value)
{
	int choice = find_choice(camera_class_names, value);
	settings->camera_class = (enum camera_class)choice;
	return choice >= 0;
}

static bool parse_client_shaders(struct settings *settings, const char *value)
{
	static const char *const names[] = { "allow", "refuse", NULL };
	int choice = find_choice(names, value);
	settings->refuses_shaders = choice == 1;
	return choice >= 0;
}

/* It is not opened until a text needs it, which could be days after a typing mistake. */
static bool may_be_font(const char *name)
{
	struct stat file;
	return strcmp(name, PIXEL_FONT_NAME) == 0 ||
	       (stat(name, &file) == 0 && S_ISREG(file.st_mode));
}

static bool parse_font(struct settings *settings, const char *value)
{
	settings->fonts.font = value;
	return may_be_font(value);
}

static bool parse_fallback_font(struct settings *settings, const char *value)
{
	struct font_names *fonts = &settings->fonts;
	if (fonts->fallback_count == MAX_FONTS)
		return false;
	fonts->fallbacks[fonts->fallback_count++] = value;
	return may_be_font(value);
}

static const struct setting table[] = {
	{ "output", "auto|CONNECTOR|headless",
	  "Where to show. auto, the default, is the first usable connector on any card.",
	  parse_output },
	{ "mode", "WxH[@HZ]", "At most 4096 a side. By default the preferred mode, at most 1080p.",
	  parse_mode },
	{ "format", "rgb565|rgb332|indexed8|xrgb8888",
	  "The colours that the viewer sees. Default: rgb565.", parse_format },
	{ "scanout-format", "auto|rgb565|xrgb8888",
	  "The buffers that carry them. By default the same format, if the card takes it.",
	  parse_scanout_format },
	{ "rotate", "0|90|180|270", "Turns the picture clockwise.", parse_rotate },
	{ "texture-budget", "MB (4 to 2048)",
	  "GPU memory for pictures. Past it, unused ones are evicted. Default: 96.",
	  parse_texture_budget },
	{ "clock", "real|manual", "On the manual clock, time moves only by `step`.", parse_clock },
	{ "socket", "PATH", "By default $SCANSTAGE_SOCKET, or else where `scanstage` looks.",
	  parse_socket },
	{ "assets", "FOLDER", "Where relative paths start. By default the current folder.",
	  parse_assets },
	{ "stage", "FILE", "A stage file to show first.", parse_stage },
	{ "watch", "true|false",
	  "Whether that file is loaded again when it is saved. Default: true.", parse_watch },
	{ "font", "EXISTING-FILE|pixel",
	  "The font of a text that names none. Default: DejaVu Sans Bold.", parse_font },
	{ "fallback-font", "EXISTING-FILE|pixel",
	  "For characters that other fonts lack; up to 8 times. Default: Motoya L Cedar.",
	  parse_fallback_font },
	{ "camera-class", "2d|3d", "The camera of a stage that chooses none. Default: 2d.",
	  parse_camera_class },
	{ "client-shaders", "allow|refuse",
	  "Whether clients may send shaders. A slow one slows the screen. Default: allow.",
	  parse_client_shaders },
};

enum {
	OPTION_CHECK = 'c',
	OPTION_SCHEMA = 's',
	OPTION_HELP = 'h',
	OPTION_VERSION = 'V',
	OPTION_FIRST_SETTING = 256,
};

static void print_help(void)
{
	puts("Usage: scanstaged [OPTION]...\n"
	     "Owns a display, and shows what clients such as `scanstage` send to its socket.\n");
	for (size_t i = 0; i < LENGTH(table); i++)
		printf("  --%s %s\n      %s\n", table[i].name, table[i].values, table[i].help);
	puts("  --check FILE\n"
	     "      Checks a stage file and all that it names, with no display or socket, and "
	     "exits.\n"
	     "  --schema\n"
	     "      Prints the JSON Schema of stage files.\n"
	     "  --help, --version");
}

static bool apply(struct settings *settings, const struct setting *setting, const char *value,
                  struct error *error)
{
	return (*value && setting->parse(settings, value)) ||
	       error_set(error, "--%s takes %s, not \"%s\"", setting->name, setting->values, value);
}

enum settings_result settings_from_flags(struct settings *settings, int argc, char **argv,
                                         struct error *error)
{
	*settings = (struct settings){
		.screen = { .output = "auto", .format = SCANSTAGE_FORMAT_RGB565 },
		.assets = ".",
		.watches_stage = true,
	};
	struct option options[LENGTH(table) + 5] = {
		{ "check", required_argument, NULL, OPTION_CHECK },
		{ "schema", no_argument, NULL, OPTION_SCHEMA },
		{ "help", no_argument, NULL, OPTION_HELP },
		{ "version", no_argument, NULL, OPTION_VERSION },
	};
	for (int i = 0; i < (int)LENGTH(table); i++)
		options[i + 4] = (struct option){ table[i].name, required_argument, NULL,
			                          OPTION_FIRST_SETTING + i };

	for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
		if (option == OPTION_HELP) {
			print_help();
			return SETTINGS_ANSWERED;
		}
		if (option == OPTION_VERSION) {
			puts("scanstaged " PACKAGE_VERSION);
			return SETTINGS_ANSWERED;
		}
		if (option == OPTION_SCHEMA)
			return SETTINGS_WANT_SCHEMA;
		if (option == OPTION_CHECK && settings->check) {
			error_format(error, "--check takes one file; run it once for each");
			return SETTINGS_INVALID;
		}
		if (option == OPTION_CHECK) {
			settings->check = optarg;
			continue;
		}
		if (option < OPTION_FIRST_SETTING) {
			error_format(error, "%s %s; see --help", argv[optind - 1],
			             option == ':' ? "needs a value" : "is not an option");
			return SETTINGS_INVALID;
		}
		if (!apply(settings, &table[option - OPTION_FIRST_SETTING], optarg, error))
			return SETTINGS_INVALID;
	}
	if (optind == argc)
		return SETTINGS_RUN;
	error_format(error, "%s is not an option; see --help", argv[optind]);
	return SETTINGS_INVALID;
}
