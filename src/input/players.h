#ifndef INPUT_PLAYERS_H
#define INPUT_PLAYERS_H

#include "input/identity.h"

/*
 * Sorts the devices by path and sets the player of each. The order that they were in, or were found
 * in, counts only among those without a port.
 */
void players_assign(const struct input_settings *settings, struct identity **all, size_t count);

#endif
