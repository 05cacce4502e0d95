#ifndef SOUND_DEVICE_H
#define SOUND_DEVICE_H

#include "sound/samples.h"

/* An open ALSA device. Any of these may block, so they are for the mixer's thread. */
struct device;

struct device_status {
	int64_t room;     /* how much can be written now */
	int64_t delay;    /* until that is heard; always 0 if it has no clock, as `null` has none */
	bool is_starting; /* nothing is written yet, or it has run dry */
};

struct device *device_open(const char *name, struct error *error);
/* Drops what has not been heard. Takes NULL. */
void device_close(struct device *device);
/* Frees what ALSA keeps between one device and the next. */
void devices_finish(void);

/* After either fails, close it. */
bool device_get_status(struct device *device, struct device_status *status, struct error *error);
bool device_write(struct device *device, const int16_t *samples, int count, struct error *error);
/* Has the `file` plugin write out the buffer that it holds back. A card just plays on. */
void device_flush(struct device *device);

#endif
