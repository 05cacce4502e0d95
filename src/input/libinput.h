#ifndef INPUT_LIBINPUT_H
#define INPUT_LIBINPUT_H

#include <systemd/sd-event.h>

#include "input/queue.h"

/* Reads keyboards, mice and touch screens through libinput, which sees no other devices. */
struct libinput_reader;
struct libinput_device;

struct libinput_reader *libinput_reader_create(struct sd_event *loop, struct input_queue *queue,
                                               struct error *error);
/* Remove its devices first. */
void libinput_reader_destroy(struct libinput_reader *reader);

/* Borrows the source. `fd` is its open node, of which libinput gets a duplicate. */
struct libinput_device *libinput_reader_add(struct libinput_reader *reader, int fd,
                                            struct source *source, struct error *error);
/* Takes NULL. */
void libinput_reader_remove(struct libinput_reader *reader, struct libinput_device *device);

#endif
