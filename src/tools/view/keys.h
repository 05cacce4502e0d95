#ifndef TOOLS_VIEW_KEYS_H
#define TOOLS_VIEW_KEYS_H

#include <SDL.h>

/* The daemon's name for the key in that place, or NULL for one that stays with the desktop. */
const char *key_name(SDL_Scancode scancode);

#endif
