#ifndef TOOLS_VIEW_CONTROLS_H
#define TOOLS_VIEW_CONTROLS_H

#include <SDL.h>

#include "tools/view/window.h"

/* Passes the desktop's keys, mouse and game controllers on to the daemon. */
struct controls;

/* Borrows `output` and `window`. A NULL `output` is the main one. */
struct controls *controls_create(const char *socket_path, const char *output,
                                 const struct window *window);
/* Releases what is held. */
void controls_destroy(struct controls *controls);

void controls_handle(struct controls *controls, const SDL_Event *event);
/* Sends the input that the socket had no room for. False if some is left at `deadline`. */
bool controls_flush(struct controls *controls, int64_t deadline);
/* Nothing is pressed while the daemon is gone. What was held then is released when it is back. */
void controls_set_online(struct controls *controls, bool is_online);

#endif
