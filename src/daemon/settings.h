#ifndef DAEMON_SETTINGS_H
#define DAEMON_SETTINGS_H

#include "base/array.h"
#include "controls/settings.h"
#include "frame/screen.h"
#include "input/settings.h"
#include "sound/sound.h"
#include "text/defaults.h"

#define MAX_OUTPUTS 8
#define MAIN_OUTPUT_NAME "main"

/* What the command line asks for. */
enum program_task {
	TASK_RUN,
	TASK_HELP,
	TASK_VERSION,
	TASK_SCHEMA,
	TASK_CHECK_STAGE,
	TASK_CHECK_CONFIG,
	TASK_DOCTOR,
	TASK_BENCHMARK,
};

struct named_output {
	const char *name;
	struct screen_settings screen;
	const char *stage;   /* NULL: the built-in screen */
	const char *overlay; /* may be NULL */
	const char *effects; /* likewise */
};

struct settings {
	struct named_output outputs[MAX_OUTPUTS]; /* the first is the main one */
	size_t output_count;
	bool is_marquee;
	bool manual_clock;
	const char *socket; /* NULL: the usual one */
	const char *assets;
	const char *state_folder; /* NULL: nothing is kept */
	bool watches_stage;
	enum camera_class camera_class;
	bool refuses_shaders;
	size_t memory_budget; /* 0: the default */
	struct font_names fonts;
	const char *audio; /* as it was given, or NULL; settings_load sets the device from it */
	struct sound_settings sound;
	struct input_settings input;
	struct controls_settings controls;

	enum program_task task;
	const char *check; /* for TASK_CHECK_STAGE: a file, or NULL for the setting `effects` */

	uint64_t flags_given;       /* a bit for each row of the table; these win over the file */
	const char *file;           /* the settings file, or NULL */
	bool is_machine_file;       /* no flag named it */
	ARRAY(struct error) faults; /* of its lines that were left out */
	ARRAY(char *) strings;      /* what the pointers above may point into */
};

/* Gives the defaults, with one output. */
void settings_init(struct settings *settings);
void settings_finish(struct settings *settings);

/* Adds an output with the defaults. There must be room. `name` is borrowed. */
struct named_output *settings_add_output(struct settings *settings, const char *name);
/* Takes `text`, and returns it. It lasts as long as the settings. */
char *settings_keep(struct settings *settings, char *text);

/* Returns whether there are any. */
bool settings_log_faults(const struct settings *settings);

#endif
