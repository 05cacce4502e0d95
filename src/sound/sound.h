#ifndef SOUND_SOUND_H
#define SOUND_SOUND_H

#include "media/media.h"

/* Mixes sounds onto an ALSA device, which is open only while there is something to hear. */
struct sound;
/* The sound of a video, which keeps to the video's clock. */
struct soundtrack;
struct sound_file;

struct sound_settings {
	const char *device; /* ALSA's name for it; NULL: none */
	double volume;
};

struct play_options {
	const char *path; /* for the log */
	const char *name; /* may be NULL */
	double volume;
	int64_t fade;
	bool loops;
};

/* Where a video is at some time of the scene's clock, and how it goes on from there. */
struct cue {
	int64_t time;
	int64_t position; /* lap N begins at N times the duration */
	double speed;     /* 0 while it stands still */
	double volume;    /* from 0 to 1 */
	bool loops;       /* or else it ends with the lap that it is in */
};

/* Borrows the device's name. `epoch` is the monotonic time at which the real clock read 0. */
struct sound *sound_create(sd_event *loop, const struct sound_settings *settings, bool is_manual,
                           int64_t epoch, struct error *error);
/* Once every soundtrack is destroyed. Takes NULL. */
void sound_destroy(struct sound *sound);

/* Replaces any of the same name. If too many play, the one that is nearest its end gives way. */
bool sound_play(struct sound *sound, struct sound_file *file, const struct play_options *options,
                struct error *error);
/* With no name, all that sound_play has started. */
void sound_stop(struct sound *sound, const char *name, int64_t fade);

double sound_volume(const struct sound *sound);
void sound_set_volume(struct sound *sound, double volume);

/* Starts decoding for a soundtrack that will soon be cued at its start. NULL: none will be. */
void sound_expect(struct sound *sound, struct media *media);

/* Silent, and costs nothing, until it is cued. */
struct soundtrack *soundtrack_create(struct sound *sound, struct media *media);
/* Takes NULL. */
void soundtrack_destroy(struct soundtrack *track);
/* It is cheap, and makes no click, if the cue carries on from the last. */
void soundtrack_cue(struct soundtrack *track, struct cue cue);

/* While it is lent, the device is closed, and sounds run on unheard. */
void sound_set_lent(struct sound *sound, bool is_lent);

/*
 * For the manual clock, before it moves to `time`: has the sound until then written, and says
 * whether that is done. If not, it calls the latest `ready` once it is.
 */
bool sound_is_ready_for(struct sound *sound, int64_t time, void (*ready)(void *data), void *data);

#endif
