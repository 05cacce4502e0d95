#include <getopt.h>
#include <stdio.h>

#include "daemon/settings_table.h"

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
	for (size_t i = 0; i < setting_count; i++)
		printf("  --%s %s\n      %s Default: %s.\n", setting_table[i].name,
		       setting_table[i].values, setting_table[i].help, setting_table[i].by_default);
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
	if (setting_apply(setting, settings, 0, value, error))
		return true;
	struct error cause = *error;
	return error_set(error, "--%s %s", setting->name, cause.message);
}

enum settings_result settings_from_flags(struct settings *settings, int argc, char **argv,
                                         struct error *error)
{
	struct option options[64] = {
		{ "check", required_argument, NULL, OPTION_CHECK },
		{ "schema", no_argument, NULL, OPTION_SCHEMA },
		{ "help", no_argument, NULL, OPTION_HELP },
		{ "version", no_argument, NULL, OPTION_VERSION },
	};
	for (int i = 0; i < (int)setting_count; i++)
		options[i + 4] = (struct option){ setting_table[i].name, required_argument, NULL,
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
		if (!apply(settings, &setting_table[option - OPTION_FIRST_SETTING], optarg, error))
			return SETTINGS_INVALID;
	}
	if (optind == argc)
		return SETTINGS_RUN;
	error_format(error, "%s is not an option; see --help", argv[optind]);
	return SETTINGS_INVALID;
}
