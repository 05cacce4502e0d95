#ifndef DAEMON_SETTINGS_H
#define DAEMON_SETTINGS_H

#include "frame/screen.h"
#include "text/defaults.h"

struct settings {
	struct screen_settings screen;
	bool manual_clock;
	const char *socket; /* NULL: the usual one */
	const char *assets;
	const char *stage; /* NULL: the built-in screen */
	bool watches_stage;
	const char *check; /* a stage file to check in place of running */
	enum camera_class camera_class;
	bool refuses_shaders;
	struct font_names fonts;
};

enum settings_result {
	SETTINGS_RUN,
	SETTINGS_ANSWERED, /* --help or --version was printed */
	SETTINGS_WANT_SCHEMA,
	SETTINGS_INVALID,
};

/* The settings borrow from `argv`. */
enum settings_result settings_from_flags(struct settings *settings, int argc, char **argv,
                                         struct error *error);

#endif
