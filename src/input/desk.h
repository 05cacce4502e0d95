#ifndef INPUT_DESK_H
#define INPUT_DESK_H

#include <systemd/sd-event.h>

#include "input/hub.h"

/* Reads keyboards, mice and touch screens through libinput, which sees no other devices. */
struct desk;
struct libinput_device;

struct desk *desk_create(struct sd_event *loop, struct hub *hub, struct error *error);
/* Remove its devices first. */
void desk_destroy(struct desk *desk);

/* Borrows the source. `fd` is its open node, of which libinput gets a duplicate. */
struct libinput_device *desk_add(struct desk *desk, int fd, struct source *source,
                                 struct error *error);
/* Takes NULL. */
void desk_remove(struct desk *desk, struct libinput_device *device);

#endif
