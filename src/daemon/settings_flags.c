#include "daemon/settings_flags.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "daemon/settings_file.h"
#include "daemon/settings_table.h"

#define MACHINE_FILE SYSCONFDIR "/scanstage/scanstage.ini"

/* The flags that are not settings. */
static const struct {
	const char *name, *value, *help;
	enum program_task task;
} actions[] = {
	{ "config", "FILE", "The settings file. Default: " MACHINE_FILE ", unless headless.",
	  TASK_RUN },
	{ "check-config", NULL, "Lists the faults of the settings file, and exits.",
	  TASK_CHECK_CONFIG },
	{ "doctor", NULL,
	  "Looks at cards, monitors, input devices and permissions, and says what to fix.",
	  TASK_DOCTOR },
	{ "benchmark", NULL,
	  "Plays a fixed set of scenes on the main output, and prints their frame rates.",
	  TASK_BENCHMARK },
	{ "check", "FILE",
	  "Checks a schedule, or what --stage would show, with no display or socket, and exits.",
	  TASK_CHECK_STAGE },
	{ "schema", NULL, "Prints the JSON Schema of stage files.", TASK_SCHEMA },
	{ "help", NULL, "Prints this.", TASK_HELP },
	{ "version", NULL, "Prints the version.", TASK_VERSION },
};

enum {
	FIRST_ACTION = 256,
	FIRST_SETTING = FIRST_ACTION + LENGTH(actions)
};

struct flags {
	struct settings *settings;
	const char *task_flag;
};

void settings_print_help(void)
{
	puts("Usage: scanstaged [OPTION]...\n"
	     "Owns a display, and shows what clients such as `scanstage` send to its socket.\n");
	for (size_t i = 0; i < LENGTH(actions); i++)
		printf("  --%s%s%s\n      %s\n", actions[i].name, actions[i].value ? " " : "",
		       actions[i].value ? actions[i].value : "", actions[i].help);
	puts("\nEach of these is also a key of the settings file, and wins over it:\n");
	for (const struct setting *row = setting_table; row < setting_table + setting_count; row++)
		printf("  --%s %s\n      %s\n      Default: %s.%s\n", row->name, row->values,
		       row->help, row->by_default,
		       row->per_output ? " Each output has its own." : "");
}

static struct option *create_options(void)
{
	struct option *options = xcalloc(LENGTH(actions) + setting_count + 1, sizeof(*options));
	struct option *next = options;
	for (int i = 0; i < (int)LENGTH(actions); i++)
		*next++ = (struct option){ actions[i].name,
			                   actions[i].value ? required_argument : no_argument, NULL,
			                   FIRST_ACTION + i };
	for (int i = 0; i < (int)setting_count; i++)
		*next++ = (struct option){ setting_table[i].name, required_argument, NULL,
			                   FIRST_SETTING + i };
	return options;
}

static bool take_file(const char **file, const char *flag, struct error *error)
{
	if (*file || !*optarg)
		return error_set(error, "--%s takes one file; run it once for each", flag);
	*file = optarg;
	return true;
}

static bool take_action(struct flags *flags, const char *name, enum program_task task,
                        struct error *error)
{
	if (task == TASK_RUN)
		return take_file(&flags->settings->file, name, error);
	if (task == TASK_CHECK_STAGE && !take_file(&flags->settings->check, name, error))
		return false;
	if (flags->task_flag && task != flags->settings->task && task != TASK_HELP)
		return error_set(error, "give either --%s or --%s", flags->task_flag, name);
	flags->settings->task = task;
	flags->task_flag = name;
	return true;
}

static bool take_option(struct flags *flags, int option, const char *word, struct error *error)
{
	if (option == 'h')
		return take_action(flags, "help", TASK_HELP, error);
	if (option < FIRST_ACTION)
		return error_set(error, "%s %s; see --help", word,
		                 option == ':' ? "needs a value" : "is not an option");
	if (option < FIRST_SETTING)
		return take_action(flags, actions[option - FIRST_ACTION].name,
		                   actions[option - FIRST_ACTION].task, error);

	const struct setting *setting = &setting_table[option - FIRST_SETTING];
	flags->settings->flags_given |= UINT64_C(1) << (option - FIRST_SETTING);
	return setting_apply(setting, flags->settings, 0, optarg, error) ||
	       error_set(error, "--%s %s", setting->name, error->message);
}

static bool read_flags(struct settings *settings, int argc, char **argv, struct error *error)
{
	struct flags flags = { .settings = settings };
	struct option *options = create_options();
	bool ok = true;
	for (int option; ok && settings->task != TASK_HELP &&
	                 (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
		ok = take_option(&flags, option, argv[optind - 1], error);
	free(options);
	if (!ok || optind == argc || settings->task == TASK_HELP)
		return ok;
	return error_set(error, "%s is not an option; %s", argv[optind],
	                 settings->task == TASK_RUN ? "see --help"
	                                            : "a settings file goes after --config");
}

const char *settings_machine_file(void)
{
	const char *chosen = secure_getenv("SCANSTAGE_CONFIG");
	return chosen && *chosen ? chosen : MACHINE_FILE;
}

static void read_file(struct settings *settings)
{
	/* Such a daemon is a test or a preview, and leaves the machine's screens and socket be. */
	bool is_headless =
		settings->check || strcmp(settings->outputs[0].screen.output.name, "headless") == 0;
	if (!settings->file && !is_headless &&
	    (access(settings_machine_file(), F_OK) == 0 || errno != ENOENT)) {
		settings->file = settings_machine_file();
		settings->is_machine_file = true;
	}
	if (settings->file)
		settings_read_file(settings, settings->file);
	for (size_t i = 0; is_headless && i < settings->output_count; i++)
		settings->outputs[i].screen.output.name = "headless";
}

/* A marquee cannot know when a front end wants the card, and most cards take only one program. */
static const char *choose_sound_device(const struct settings *settings)
{
	if (!settings->audio)
		return settings->is_marquee ? NULL : "default";
	return strcmp(settings->audio, "none") == 0 ? NULL : settings->audio;
}

bool settings_load(struct settings *settings, int argc, char **argv, struct error *error)
{
	const char *state_folder = secure_getenv("SCANSTAGE_STATE_DIR");
	settings->state_folder = state_folder && *state_folder ? state_folder : NULL;
	if (!read_flags(settings, argc, argv, error))
		return false;
	enum program_task task = settings->task;
	if (task == TASK_HELP || task == TASK_VERSION || task == TASK_SCHEMA)
		return true;

	bool has_start_flag = settings->controls.start_time.tm_mday;
	read_file(settings);
	if (settings->controls.start_time.tm_mday && !settings->manual_clock) {
		if (has_start_flag)
			return error_set(error, "--start-time needs --clock manual");
		error_format(array_push(&settings->faults), "%s: start-time needs clock = manual",
		             settings->file);
	}
	/* As a first stage would, it would hide the screen that tells of the fault. */
	if (settings->faults.count)
		settings->controls.schedule = NULL;
	settings->input.disabled |= settings->is_marquee;
	for (size_t i = 0; i < settings->output_count; i++)
		settings->outputs[i].screen.output.leaves_first = settings->is_marquee;
	if (task == TASK_RUN)
		settings->sound.device = choose_sound_device(settings);
	return true;
}
