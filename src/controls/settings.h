#ifndef CONTROLS_SETTINGS_H
#define CONTROLS_SETTINGS_H

#include <time.h>

/* Times without input, in milliseconds. 0 is never. */
struct idle_settings {
	double idle_ms;  /* unless the stage has its own */
	double blank_ms; /* until the screens are switched off, which makes it idle too */
};

/* Zeroed, it holds the defaults. */
struct controls_settings {
	struct idle_settings idle;
	const char *touch_output; /* for touch screens that udev gives none; NULL: the main one */
	const char *schedule;     /* a file, or NULL */
	struct tm start_time;     /* of the manual clock; with no day, the default */
};

#endif
