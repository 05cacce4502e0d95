#ifndef INPUT_SETTINGS_H
#define INPUT_SETTINGS_H

#include "input/names.h"

#define INPUT_BINDING_MAX 8
#define INPUT_PATTERNS_SIZE 512

/* What a user chose for one button, in place of its default keys, pad controls, or both. */
struct input_binding {
	bool replaces_keys, replaces_pad;
	uint8_t count;
	uint16_t controls[INPUT_BINDING_MAX]; /* see names.h */
};

struct input_player_settings {
	char device[INPUT_PATTERNS_SIZE];
	struct input_binding bindings[INPUT_BUTTON_COUNT];
};

/* Zeroed, it holds the defaults. It owns no memory and may be copied. */
struct input_settings {
	bool disabled; /* no device is opened; injection still works */
	bool shared;   /* devices are not grabbed, and the console is left alone */
	bool has_dead_zone;
	double dead_zone;
	char ignore[INPUT_PATTERNS_SIZE];
	struct input_player_settings players[INPUT_PLAYERS];
};

/*
 * Applies one `key = value` of the section [input] if `player` is 0, or else of [player N]. A
 * failure, which a player past INPUT_PLAYERS also is, changes nothing. The caller adds the file and
 * line to the error.
 */
bool input_settings_apply(struct input_settings *settings, int player, const char *key,
                          const char *value, struct error *error);

/* How far from its centre, out of 1, an axis still reads 0. */
double input_settings_dead_zone(const struct input_settings *settings);

#endif
