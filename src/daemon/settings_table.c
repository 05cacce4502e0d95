#include "daemon/settings_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/choice.h"
#include "daemon/effects_setting.h"
#include "pixel/names.h"
#include "text/installed.h"

#define MAX_MODE_SIZE 4096
#define MAX_REFRESH 1000
#define MAX_ASPECT 16

int setting_find_word(const struct setting *setting, const char *value)
{
	char *values = xstrdup(setting->values), *rest = values;
	int found = -1;
	for (int i = 0; rest; i++) {
		const char *word = strsep(&rest, "|");
		if (!isupper((unsigned char)word[0]) && strcasecmp(word, value) == 0)
			found = i;
	}
	free(values);
	return found;
}

static bool parse_text(const struct setting *setting, void *field, const char *value)
{
	*(const char **)field = value;
	return true;
}

/* For an int or an enum that counts as `values` does. */
static bool parse_choice(const struct setting *setting, void *field, const char *value)
{
	*(int *)field = setting_find_word(setting, value);
	return *(int *)field >= 0;
}

/* The second of two words is true. */
static bool parse_either(const struct setting *setting, void *field, const char *value)
{
	int choice = setting_find_word(setting, value);
	*(bool *)field = choice == 1;
	return choice >= 0;
}

static bool parse_switch(const struct setting *setting, void *field, const char *value)
{
	int choice = choice_yes_or_no(value);
	*(bool *)field = choice == 1;
	return choice >= 0;
}

static bool parse_megabytes(const struct setting *setting, void *field, const char *value)
{
	char *end;
	long megabytes = strtol(value, &end, 10);
	*(size_t *)field = (size_t)MIN((uint64_t)megabytes << 20, SIZE_MAX);
	return !*end && (double)megabytes >= setting->min && (double)megabytes <= setting->max;
}

static bool parse_number(const struct setting *setting, void *field, const char *value)
{
	char *end;
	double number = strtod(value, &end);
	*(double *)field = number;
	return !*end && number >= setting->min && number <= setting->max;
}

static bool parse_audio(const struct setting *setting, void *field, const char *value)
{
	static const char *const words[] = { "default", "none", NULL };
	int word = choice_find(words, value);
	return parse_text(setting, field, word < 0 ? value : words[word]);
}

static bool parse_output(const struct setting *setting, void *field, const char *value)
{
	static const char *const words[] = { "auto", "headless", NULL };
	int word = choice_find(words, value);
	return parse_text(setting, field, word < 0 ? value : words[word]);
}

static bool parse_side(const char *text, char **end, int most, int *side)
{
	long pixels = strtol(text, end, 10);
	*side = (int)pixels;
	return pixels >= 1 && pixels <= most;
}

static bool parse_size(const char *text, char **end, int most, int *width, int *height)
{
	return parse_side(text, end, most, width) && tolower((unsigned char)**end) == 'x' &&
	       parse_side(*end + 1, end, most, height);
}

static bool parse_mode(const struct setting *setting, void *field, const char *value)
{
	struct output_settings *output = field;
	char *end;
	output->refresh = 0;
	if (!parse_size(value, &end, MAX_MODE_SIZE, &output->width, &output->height))
		return false;
	if (*end != '@')
		return !*end;
	output->refresh = strtod(end + 1, &end);
	return !*end && output->refresh >= 1 && output->refresh <= MAX_REFRESH;
}

static bool parse_grid(const struct setting *setting, void *field, const char *value)
{
	int *sides = field;
	char *end;
	return parse_size(value, &end, MAX_TEXTURE_SIZE, &sides[0], &sides[1]) && !*end;
}

static bool parse_format(const struct setting *setting, void *field, const char *value)
{
	int format = choice_find(format_names, value);
	*(enum scanstage_format *)field = (enum scanstage_format)format;
	return format >= 0;
}

static bool parse_scanout_format(const struct setting *setting, void *field, const char *value)
{
	static const enum scanstage_format formats[] = { SCANSTAGE_FORMAT_RGB565,
		                                         SCANSTAGE_FORMAT_XRGB8888 };
	int choice = setting_find_word(setting, value);
	*(const enum scanstage_format **)field = choice > 0 ? &formats[choice - 1] : NULL;
	return choice >= 0;
}

static bool parse_aspect(const struct setting *setting, void *field, const char *value)
{
	double *aspect = field;
	*aspect = 0;
	if (strcasecmp(value, "auto") == 0)
		return true;
	char *end;
	double width = strtod(value, &end);
	if (*end != ':')
		return false;
	*aspect = width / strtod(end + 1, &end);
	return !*end && width > 0 && *aspect >= 1.0 / MAX_ASPECT && *aspect <= MAX_ASPECT;
}

static bool parse_folder(const struct setting *setting, void *field, const char *value)
{
	struct stat folder;
	*(const char **)field = value;
	return stat(value, &folder) == 0 && S_ISDIR(folder.st_mode);
}

static bool parse_start_time(const struct setting *setting, void *field, const char *value)
{
	static const char *const formats[] = { "%FT%T", "%F %T", "%FT%R", "%F %R", "%F" };
	for (size_t i = 0; i < LENGTH(formats); i++) {
		struct tm time = { 0 };
		const char *end = strptime(value, formats[i], &time);
		if (!end || *end)
			continue;
		*(struct tm *)field = time;
		int day = time.tm_mday; /* which timegm moves if the month is shorter */
		return timegm(&time) >= 0 && time.tm_mday == day;
	}
	return false;
}

static bool parse_state_folder(const struct setting *setting, void *field, const char *value)
{
	return parse_text(setting, field, setting_find_word(setting, value) < 0 ? value : NULL);
}

static bool parse_effects(const struct setting *setting, void *field, const char *value)
{
	bool is_none = setting_find_word(setting, value) == 0;
	struct stat file;
	*(const char **)field = is_none ? NULL : value;
	return is_none || effects_setting_is_inline(value) || stat(value, &file) == 0;
}

static bool is_family(const char *value)
{
	struct error error;
	struct font *font = strchr(value, '/') ? NULL : installed_font_open(value, &error);
	bool is_found = font;
	resource_unref((struct resource *)font);
	return is_found;
}

/* It is not opened until a text needs it, which could be days after a typing mistake. */
static bool parse_font(const struct setting *setting, void *field, const char *value)
{
	bool is_built_in = strcasecmp(value, PIXEL_FONT_NAME) == 0;
	*(const char **)field = is_built_in ? PIXEL_FONT_NAME : value;
	struct stat file;
	return is_built_in || (stat(value, &file) == 0 ? S_ISREG(file.st_mode) : is_family(value));
}

static bool parse_fallback_font(const struct setting *setting, void *field, const char *value)
{
	struct font_names *fonts = field;
	return fonts->fallback_count < MAX_FONTS &&
	       parse_font(setting, &fonts->fallbacks[fonts->fallback_count++], value);
}

#define OF_DAEMON(member) .offset = offsetof(struct settings, member)
#define OF_OUTPUT(member) .offset = offsetof(struct named_output, member), .per_output = true

const struct setting setting_table[] = {
	{ "output", "auto|CONNECTOR|headless",
	  "Where to show. auto is the first usable connector on any card.", "auto", parse_output,
	  OF_OUTPUT(screen.output.name) },
	{ "mode", "WxH[@HZ]", "The size, at most 4096 a side, and the refresh rate.",
	  "the preferred mode, at most 1080p", parse_mode, OF_OUTPUT(screen.output) },
	{ "format", "rgb565|rgb332|indexed8|xrgb8888", "The colours that the viewer sees.",
	  "rgb565", parse_format, OF_OUTPUT(screen.output.format) },
	{ "scanout-format", "auto|rgb565|xrgb8888",
	  "The buffers that carry them. auto is the same format, if the card takes it.", "auto",
	  parse_scanout_format, OF_OUTPUT(screen.output.scanout_format) },
	{ "scaling", "auto|gpu",
	  "What enlarges a small canvas. auto is the display's plane, if it can do so sharply.",
	  "auto", parse_choice, OF_OUTPUT(screen.scaling) },
	{ "rotate", "0|90|180|270", "Turns the picture clockwise.", "0", parse_choice,
	  OF_OUTPUT(screen.quarter_turns) },
	{ "aspect", "auto|W:H",
	  "The picture's shape. auto is 4:3 on a television, else the mode's.", "auto",
	  parse_aspect, OF_OUTPUT(screen.aspect) },
	{ "texture-budget", "MB (4 to 2048)",
	  "GPU memory for pictures. Past it, unused ones are evicted.", "96", parse_megabytes,
	  OF_OUTPUT(screen.texture_budget), .min = 4, .max = 2048 },
	{ "stage", "FILE", "A stage file, playlist, folder, picture or video to show first.",
	  "a built-in screen", parse_text, OF_OUTPUT(stage), .is_path = true },
	{ "overlay", "FILE", "A stage file or a picture to lay over whatever shows.", "none",
	  parse_text, OF_OUTPUT(overlay), .is_path = true },
	{ "effects", "none|EFFECT|EXISTING-FILE|JSON",
	  "For all that shows: crt, dot_matrix, a preset or shader, or a list as a stage has.",
	  "none", parse_effects, OF_OUTPUT(effects), .is_path = true,
	  .is_name = effects_setting_is_inline },
	{ "effects-size", "WxH",
	  "The pixels that `effects` divides the whole screen into, at most 2048 a side.",
	  "those of the stage", parse_grid, OF_OUTPUT(screen.grid) },
	{ "schedule", "FILE", "A schedule file. What it shows wins over a first stage.", "none",
	  parse_text, OF_DAEMON(controls.schedule), .is_path = true },
	{ "watch", "true|false", "Whether the settings' files are read again when saved.", "true",
	  parse_switch, OF_DAEMON(watches_stage) },
	{ "memory-budget", "MB (32 to 65536)",
	  "Past it, requests that would take more memory are refused.",
	  "half of the machine's, or 3/4 of the cgroup's", parse_megabytes,
	  OF_DAEMON(memory_budget), .min = 32, .max = 65536 },
	{ "clock", "real|manual", "On the manual clock, time moves only by `step`.", "real",
	  parse_either, OF_DAEMON(manual_clock) },
	{ "start-time", "YYYY-MM-DDTHH:MM:SS", "The local time at which the manual clock starts.",
	  "2000-01-01T12:00:00", parse_start_time, OF_DAEMON(controls.start_time) },
	{ "socket", "PATH", "Where clients connect.",
	  "$SCANSTAGE_SOCKET, or else where `scanstage` looks", parse_text, OF_DAEMON(socket),
	  .is_path = true },
	{ "assets", "EXISTING-FOLDER", "Where clients' relative paths start.", "the current folder",
	  parse_folder, OF_DAEMON(assets), .is_path = true },
	{ "state-dir", "FOLDER|none", "Where to keep what a restart brings back.",
	  "$SCANSTAGE_STATE_DIR, which the service sets, or else none", parse_state_folder,
	  OF_DAEMON(state_folder), .is_path = true },
	{ "font", "EXISTING-FILE|INSTALLED-FAMILY|pixel", "The font of a text that names none.",
	  "DejaVu Sans Bold", parse_font, OF_DAEMON(fonts.font), .is_path = true,
	  .is_name = is_family },
	{ "fallback-font", "EXISTING-FILE|INSTALLED-FAMILY|pixel",
	  "For characters that other fonts lack; up to 8 times.", "Motoya L Cedar",
	  parse_fallback_font, OF_DAEMON(fonts), .is_path = true, .is_name = is_family,
	  .is_list = true },
	{ "camera-class", "2d|3d", "The camera of a stage that chooses none.", "2d", parse_choice,
	  OF_DAEMON(camera_class) },
	{ "client-shaders", "allow|refuse",
	  "Whether clients may send shaders. No limit stops one from freezing the screen.", "allow",
	  parse_either, OF_DAEMON(refuses_shaders) },
	{ "audio", "default|ALSA-DEVICE|none",
	  "Where sound is played. `aplay -L` lists the devices.", "default, or none for a marquee",
	  parse_audio, OF_DAEMON(audio) },
	{ "volume", "NUMBER (0 to 1)", "The master volume at the start.", "1", parse_number,
	  OF_DAEMON(sound.volume), .max = 1 },
	{ "input", "auto|none",
	  "Whether input devices are used. auto takes them along with a screen.", "auto",
	  parse_either, OF_DAEMON(input.disabled) },
	{ "marquee", "true|false",
	  "Whether it leaves the input, the first screen and a busy card to a front end.", "false",
	  parse_switch, OF_DAEMON(is_marquee) },
	{ "touch-output", "NAME|CONNECTOR", "The output under a touch screen that udev gives none.",
	  "main", parse_text, OF_DAEMON(controls.touch_output) },
	{ "idle-ms", "MILLISECONDS", "The time without input until the `idle` event. 0 is never.",
	  "0", parse_number, OF_DAEMON(controls.idle.idle_ms), .max = MAX_MS },
	{ "blank-ms", "MILLISECONDS",
	  "The time without input until the screens go off. 0 is never.", "0", parse_number,
	  OF_DAEMON(controls.idle.blank_ms), .max = MAX_MS },
};

const size_t setting_count = LENGTH(setting_table);
_Static_assert(LENGTH(setting_table) <= 64, "flags_given has a bit for each");

bool setting_apply(const struct setting *setting, struct settings *settings, size_t output,
                   const char *value, struct error *error)
{
	struct settings changed = *settings;
	char *owner = setting->per_output ? (char *)&changed.outputs[output] : (char *)&changed;
	if (!*value || !setting->parse(setting, owner + setting->offset, value))
		return error_set(error, "takes %s, not \"%s\"", setting->values, value);
	*settings = changed;
	return true;
}
