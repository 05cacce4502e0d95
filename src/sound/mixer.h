#ifndef SOUND_MIXER_H
#define SOUND_MIXER_H

#include <pthread.h>

#include "sound/voice.h"

/* The thread that mixes voices onto the device. It lets go of the lock whenever it calls ALSA. */
struct mixer {
	/* Set these before it starts. */
	const char *device_name;
	bool is_manual;
	int64_t epoch; /* of the real clock, in nanoseconds */
	int news;      /* an eventfd: a voice has ended, or `time` has reached `target` */

	pthread_mutex_t lock; /* for the rest */
	struct list voices;   /* the oldest first */
	struct list ended;    /* for the main thread to destroy */
	float volume;
	bool is_lent;
	int64_t time;        /* when the next frame that is mixed will be heard */
	int64_t target;      /* how far to mix, on the manual clock */
	int64_t next_try;    /* for a device that has failed */
	bool is_open;        /* the device */
	bool has_complained; /* of a failure, since it last worked to the end */
	bool is_unfinished;  /* the device has yet to get all that is before `target` */

	/* The thread's own. */
	pthread_t thread;
	pthread_cond_t changed;
	bool is_stopping;
	struct device *device;
	int64_t last_heard, retry_interval;
};

/* Apart from mixer_start, so that one with no device needs no thread. */
void mixer_init(struct mixer *mixer);
bool mixer_start(struct mixer *mixer, struct error *error);
/* Returns false if the thread is stuck in ALSA, and still needs `mixer`. */
bool mixer_stop(struct mixer *mixer);

void mixer_lock(struct mixer *mixer);
/* Has the thread look at what has changed. */
void mixer_unlock(struct mixer *mixer);

/* These two need the lock. The earliest time at which a change can be heard. */
int64_t mixer_next_time(const struct mixer *mixer);
/* Moves the manual clock's target on. Returns whether all until then is written. */
bool mixer_advance(struct mixer *mixer, int64_t target);

#endif
