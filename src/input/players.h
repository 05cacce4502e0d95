#ifndef INPUT_PLAYERS_H
#define INPUT_PLAYERS_H

#include "input/identity.h"

/*
 * `patterns` is a list with commas. Each is a whole name or path in any letter case, in which * and
 * ? are wild.
 */
bool patterns_match(const char *patterns, const struct input_device *device);

/* Whether some player's `device` setting matches. */
bool players_ask_for(const struct input_settings *settings, const struct input_device *device);

/*
 * Sorts the devices by path and sets the player of each. The order that they were in, or were found
 * in, counts only among those without a port.
 */
void players_deal(const struct input_settings *settings, struct identity **all, size_t count);

#endif
