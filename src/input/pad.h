#ifndef INPUT_PAD_H
#define INPUT_PAD_H

#include <systemd/sd-event.h>

#include "input/queue.h"

/* Reads a stick, a pad or a GPIO button through libevdev. */
struct pad;

/* Borrows the descriptor and the source. What is held already counts only once it changes. */
struct pad *pad_create(struct sd_event *loop, int fd, struct source *source, struct error *error);
void pad_destroy(struct pad *pad);

/* From -1 to 1. Some encoders report more than the range that they declare. */
double pad_normalize(int value, int minimum, int maximum);

#endif
