#include "input/settings.h"

#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/choice.h"
#include "base/suggest.h"
#include "input/control.h"

#define DEFAULT_DEAD_ZONE 0.1
#define MAX_DEAD_ZONE 0.9
#define SEPARATORS ", \t"

static bool parse_grab(const char *value, struct input_settings *settings, struct error *error)
{
	int choice = choice_yes_or_no(value);
	if (choice < 0)
		return error_set(error, "\"%s\" is neither yes nor no", value);
	settings->shared = !choice;
	return true;
}

static bool parse_dead_zone(const char *value, struct input_settings *settings, struct error *error)
{
	char *end;
	double number = strtod(value, &end);
	if (end == value || *end || !(number >= 0 && number <= MAX_DEAD_ZONE))
		return error_set(error, "\"%s\" is not a number from 0 to %g", value,
		                 MAX_DEAD_ZONE);
	settings->has_dead_zone = true;
	settings->dead_zone = number;
	return true;
}

static bool parse_patterns(const char *value, char *patterns, struct error *error)
{
	size_t size = strlen(value) + 1;
	if (size > INPUT_PATTERNS_SIZE)
		return error_set(error, "longer than %d bytes; a * can stand for part of a name",
		                 INPUT_PATTERNS_SIZE - 1);
	if (strstr(value, "/dev/"))
		return error_set(error, "devices go by name or physical path, not by their file in "
		                        "/dev; scanstaged --doctor lists both");
	memcpy(patterns, value, size);
	return true;
}

/* A key presses one button of all, and a pad's control one button of its player. */
static bool check_unbound(const struct input_settings *settings, struct player_button target,
                          int control, const char *name, struct error *error)
{
	for (int player = 1; player <= INPUT_PLAYERS; player++) {
		int button = control_find_binding(&settings->players[player - 1], control);
		bool clashes = player == target.player ? button != target.button
		                                       : input_key_name(control) != NULL;
		if (button >= 0 && clashes)
			return error_set(error, "\"%s\" is already player %d's %s", name, player,
			                 input_button_names[button]);
	}
	return true;
}

static bool parse_controls(const struct input_settings *settings, struct player_button target,
                           char *list, struct input_binding *binding, struct error *error)
{
	char *rest;
	for (char *name = strtok_r(list, SEPARATORS, &rest); name;
	     name = strtok_r(NULL, SEPARATORS, &rest)) {
		int control;
		if (strcasecmp(name, "none") == 0) {
			binding->replaces_keys = binding->replaces_pad = true;
			continue;
		}
		if (!control_from_name(name, &control, error) ||
		    !check_unbound(settings, target, control, name, error))
			return false;
		if (control >= BTN_MOUSE && control < BTN_JOYSTICK)
			return error_set(error, "\"%s\" is a mouse's button, not a pad's", name);
		if (binding->count == INPUT_BINDING_MAX)
			return error_set(error, "more than %d keys and controls",
			                 INPUT_BINDING_MAX);
		binding->controls[binding->count++] = (uint16_t)control;
		*(input_key_name(control) ? &binding->replaces_keys : &binding->replaces_pad) =
			true;
	}
	if (!binding->replaces_keys && !binding->replaces_pad)
		return error_set(error, "name keys or a pad's controls, or say none");
	return true;
}

static bool apply_to_player(struct input_settings *settings, int player, const char *key,
                            const char *value, struct error *error)
{
	struct input_player_settings *own = &settings->players[player - 1];
	if (strcasecmp(key, "device") == 0)
		return parse_patterns(value, own->device, error) || error_prefix(error, "%s", key);

	struct player_button target = { .player = player };
	if (!input_button_from_name(key, &target.button, error)) {
		struct error mistyped;
		error_format(&mistyped, "unknown setting \"%s\"", key);
		if (suggest_among((const char *[]){ "device", NULL }, key, &mistyped))
			*error = mistyped;
		return false;
	}
	struct input_binding binding = { 0 };
	char *list = xstrdup(value);
	bool parsed = parse_controls(settings, target, list, &binding, error);
	free(list);
	if (!parsed)
		return error_prefix(error, "%s", key);
	own->bindings[target.button] = binding;
	return true;
}

static bool refuse_key(const char *key, struct error *error)
{
	static const char *const keys[] = { "grab", "ignore", "dead-zone", NULL };
	error_format(error, "unknown setting \"%s\"", key);
	if (!suggest_among(keys, key, error))
		error_format(error,
		             "unknown setting \"%s\"; [input] has grab, ignore and "
		             "dead-zone, and buttons belong in [player N]",
		             key);
	return false;
}

bool input_settings_apply(struct input_settings *settings, int player, const char *key,
                          const char *value, struct error *error)
{
	if (player < 0 || player > INPUT_PLAYERS)
		return error_set(error, "there is no player %d; they are 1 to %d", player,
		                 INPUT_PLAYERS);
	if (player)
		return apply_to_player(settings, player, key, value, error);

	bool parsed;
	if (strcasecmp(key, "grab") == 0)
		parsed = parse_grab(value, settings, error);
	else if (strcasecmp(key, "ignore") == 0)
		parsed = parse_patterns(value, settings->ignore, error);
	else if (strcasecmp(key, "dead-zone") == 0 || strcasecmp(key, "dead_zone") == 0)
		parsed = parse_dead_zone(value, settings, error);
	else
		return refuse_key(key, error);
	return parsed || error_prefix(error, "%s", key);
}

double input_settings_dead_zone(const struct input_settings *settings)
{
	return settings->has_dead_zone ? settings->dead_zone : DEFAULT_DEAD_ZONE;
}
