#ifndef COMMAND_CONTROLS_H
#define COMMAND_CONTROLS_H

#include "command/server.h"

/* Lets go of the input devices, or takes them back, to match server_has_display. */
void controls_display_changed(struct server *server);

#endif
