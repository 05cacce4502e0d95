#include "daemon/settings_table.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "pixel/names.h"

#define MAX_MODE_SIZE 4096
#define MAX_REFRESH 1000
#define MAX_ASPECT 16
#define MIN_TEXTURE_MB 4
#define MAX_TEXTURE_MB 2048
#define MIN_MEMORY_MB 32
#define MAX_MEMORY_MB 65536

static int find_choice(const char *const *names, const char *value)
{
	for (int i = 0; names[i]; i++)
		if (strcasecmp(names[i], value) == 0)
			return i;
	return -1;
}

static bool parse_switch(bool *on, const char *value)
{
	static const char *const names[] = { "false", "true", "no", "yes", "off",
		                             "on",    "0",    "1",  NULL };
	int choice = find_choice(names, value);
	*on = choice % 2 == 1;
	return choice >= 0;
}

static bool parse_output(struct named_output *output, const char *value)
{
	static const char *const words[] = { "auto", "headless", NULL };
	int word = find_choice(words, value);
	output->screen.output = word < 0 ? value : words[word];
	return true;
}

static bool parse_side(const char *text, char **end, int *side)
{
	long pixels = strtol(text, end, 10);
	*side = (int)pixels;
	return pixels >= 1 && pixels <= MAX_MODE_SIZE;
}

static bool parse_mode(struct named_output *output, const char *value)
{
	struct screen_settings *screen = &output->screen;
	char *end;
	screen->refresh = 0;
	if (!parse_side(value, &end, &screen->width) || (*end != 'x' && *end != 'X') ||
	    !parse_side(end + 1, &end, &screen->height))
		return false;
	if (*end != '@')
		return !*end;
	screen->refresh = strtod(end + 1, &end);
	return !*end && screen->refresh >= 1 && screen->refresh <= MAX_REFRESH;
}

static bool parse_format(struct named_output *output, const char *value)
{
	int format = find_choice(format_names, value);
	output->screen.format = (enum scanstage_format)format;
	return format >= 0;
}

static bool parse_scanout_format(struct named_output *output, const char *value)
{
	static const char *const names[] = { "auto", "rgb565", "xrgb8888", NULL };
	static const enum scanstage_format formats[] = { SCANSTAGE_FORMAT_RGB565,
		                                         SCANSTAGE_FORMAT_XRGB8888 };
	int choice = find_choice(names, value);
	output->screen.scanout_format = choice > 0 ? &formats[choice - 1] : NULL;
	return choice >= 0;
}

static bool parse_scaling(struct named_output *output, const char *value)
{
	static const char *const names[] = { [SCALING_AUTO] = "auto", [SCALING_GPU] = "gpu", NULL };
	int choice = find_choice(names, value);
	output->screen.scaling = (enum scaling)choice;
	return choice >= 0;
}

static bool parse_rotate(struct named_output *output, const char *value)
{
	static const char *const names[] = { "0", "90", "180", "270", NULL };
	output->screen.quarter_turns = find_choice(names, value);
	return output->screen.quarter_turns >= 0;
}

static bool parse_aspect(struct named_output *output, const char *value)
{
	output->screen.aspect = 0;
	if (strcasecmp(value, "auto") == 0)
		return true;
	char *end;
	double width = strtod(value, &end);
	if (*end != ':')
		return false;
	double aspect = width / strtod(end + 1, &end);
	output->screen.aspect = aspect;
	return !*end && width > 0 && aspect >= 1.0 / MAX_ASPECT && aspect <= MAX_ASPECT;
}

static bool parse_texture_budget(struct named_output *output, const char *value)
{
	char *end;
	long megabytes = strtol(value, &end, 10);
	output->screen.texture_budget = (size_t)megabytes << 20;
	return !*end && megabytes >= MIN_TEXTURE_MB && megabytes <= MAX_TEXTURE_MB;
}

static bool parse_memory_budget(struct settings *settings, const char *value)
{
	char *end;
	long megabytes = strtol(value, &end, 10);
	settings->memory_budget = (size_t)MIN((uint64_t)megabytes << 20, SIZE_MAX);
	return !*end && megabytes >= MIN_MEMORY_MB && megabytes <= MAX_MEMORY_MB;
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
	struct stat folder;
	settings->assets = value;
	return stat(value, &folder) == 0 && S_ISDIR(folder.st_mode);
}

static bool parse_stage(struct named_output *output, const char *value)
{
	output->stage = value;
	return true;
}

static bool parse_watch(struct settings *settings, const char *value)
{
	return parse_switch(&settings->watches_stage, value);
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
static bool parse_font_name(const char **font, const char *value)
{
	bool is_built_in = strcasecmp(value, PIXEL_FONT_NAME) == 0;
	*font = is_built_in ? PIXEL_FONT_NAME : value;
	struct stat file;
	return is_built_in || (stat(value, &file) == 0 && S_ISREG(file.st_mode));
}

static bool parse_font(struct settings *settings, const char *value)
{
	return parse_font_name(&settings->fonts.font, value);
}

static bool parse_fallback_font(struct settings *settings, const char *value)
{
	struct font_names *fonts = &settings->fonts;
	return fonts->fallback_count < MAX_FONTS &&
	       parse_font_name(&fonts->fallbacks[fonts->fallback_count++], value);
}

static bool parse_input(struct settings *settings, const char *value)
{
	static const char *const names[] = { "auto", "none", NULL };
	int choice = find_choice(names, value);
	settings->input.disabled = choice == 1;
	return choice >= 0;
}

static bool parse_touch_output(struct settings *settings, const char *value)
{
	settings->controls.touch_output = value;
	return true;
}

static bool parse_ms(double *ms, const char *value)
{
	char *end;
	*ms = strtod(value, &end);
	return !*end && *ms >= 0 && *ms <= MAX_MS;
}

static bool parse_idle_ms(struct settings *settings, const char *value)
{
	return parse_ms(&settings->controls.idle.idle_ms, value);
}

static bool parse_blank_ms(struct settings *settings, const char *value)
{
	return parse_ms(&settings->controls.idle.blank_ms, value);
}

const struct setting setting_table[] = {
	{ "output", "auto|CONNECTOR|headless",
	  "Where to show. auto is the first usable connector on any card.", "auto",
	  .parse_for_output = parse_output },
	{ "mode", "WxH[@HZ]", "The size, at most 4096 a side, and the refresh rate.",
	  "the preferred mode, at most 1080p", .parse_for_output = parse_mode },
	{ "format", "rgb565|rgb332|indexed8|xrgb8888", "The colours that the viewer sees.",
	  "rgb565", .parse_for_output = parse_format },
	{ "scanout-format", "auto|rgb565|xrgb8888",
	  "The buffers that carry them. auto is the same format, if the card takes it.", "auto",
	  .parse_for_output = parse_scanout_format },
	{ "scaling", "auto|gpu",
	  "What enlarges a small canvas. auto is the display's plane, if it can do so sharply.",
	  "auto", .parse_for_output = parse_scaling },
	{ "rotate", "0|90|180|270", "Turns the picture clockwise.", "0",
	  .parse_for_output = parse_rotate },
	{ "aspect", "auto|W:H",
	  "The picture's shape. auto is 4:3 on a television, else the mode's.", "auto",
	  .parse_for_output = parse_aspect },
	{ "texture-budget", "MB (4 to 2048)",
	  "GPU memory for pictures. Past it, unused ones are evicted.", "96",
	  .parse_for_output = parse_texture_budget },
	{ "stage", "FILE", "A stage file to show first.", "a built-in screen",
	  .parse_for_output = parse_stage, .is_path = true },
	{ "watch", "true|false", "Whether a first stage is loaded again when it is saved.", "true",
	  .parse = parse_watch },
	{ "memory-budget", "MB (32 to 65536)",
	  "Past it, requests that would take more memory are refused.", "half of the machine's",
	  .parse = parse_memory_budget },
	{ "clock", "real|manual", "On the manual clock, time moves only by `step`.", "real",
	  .parse = parse_clock },
	{ "socket", "PATH", "Where clients connect.",
	  "$SCANSTAGE_SOCKET, or else where `scanstage` looks", .parse = parse_socket,
	  .is_path = true },
	{ "assets", "EXISTING-FOLDER", "Where clients' relative paths start.", "the current folder",
	  .parse = parse_assets, .is_path = true },
	{ "font", "EXISTING-FILE|pixel", "The font of a text that names none.", "DejaVu Sans Bold",
	  .parse = parse_font, .is_path = true },
	{ "fallback-font", "EXISTING-FILE|pixel",
	  "For characters that other fonts lack; up to 8 times.", "Motoya L Cedar",
	  .parse = parse_fallback_font, .is_path = true, .is_list = true },
	{ "camera-class", "2d|3d", "The camera of a stage that chooses none.", "2d",
	  .parse = parse_camera_class },
	{ "client-shaders", "allow|refuse",
	  "Whether clients may send shaders. No limit stops one from freezing the screen.", "allow",
	  .parse = parse_client_shaders },
	{ "input", "auto|none",
	  "Whether input devices are used. auto takes them along with a screen.", "auto",
	  .parse = parse_input },
	{ "touch-output", "NAME|CONNECTOR", "The output under a touch screen that udev gives none.",
	  "main", .parse = parse_touch_output },
	{ "idle-ms", "MILLISECONDS", "The time without input until the `idle` event. 0 is never.",
	  "0", .parse = parse_idle_ms },
	{ "blank-ms", "MILLISECONDS",
	  "The time without input until the screens go off. 0 is never.", "0",
	  .parse = parse_blank_ms },
};

const size_t setting_count = LENGTH(setting_table);

bool setting_has_word(const struct setting *setting, const char *value)
{
	char *values = xstrdup(setting->values);
	bool found = false;
	for (char *rest = values, *word; !found && (word = strsep(&rest, "|"));)
		found = islower((unsigned char)word[0]) && strcasecmp(word, value) == 0;
	free(values);
	return found;
}

bool setting_apply(const struct setting *setting, struct settings *settings, size_t output,
                   const char *value, struct error *error)
{
	struct settings changed = *settings;
	bool ok = *value &&
	          (setting->parse ? setting->parse(&changed, value)
	                          : setting->parse_for_output(&changed.outputs[output], value));
	if (!ok)
		return error_set(error, "takes %s, not \"%s\"", setting->values, value);
	*settings = changed;
	return true;
}
