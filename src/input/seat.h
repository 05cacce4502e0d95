#ifndef INPUT_SEAT_H
#define INPUT_SEAT_H

#include <systemd/sd-event.h>

#include "input/hub.h"

/* The machine's devices while we hold them, each with one reader, as they come and go. */
struct seat;

/* Both only queue their events. */
struct seat *seat_create(struct sd_event *loop, struct hub *hub, struct error *error);
void seat_destroy(struct seat *seat);

void seat_each_device(const struct seat *seat, input_visitor *visit, void *data);

/* Call it for each event: one from a device that another program had grabbed shows it is free. */
void seat_heard_from(struct seat *seat, const struct input_device *device);

#endif
