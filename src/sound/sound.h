#ifndef SOUND_SOUND_H
#define SOUND_SOUND_H

#include "media/media.h"

/* Mixes sounds onto an ALSA device, which is open only while there is something to hear. */
struct sound;
/* The sound of a video, which keeps to the video's clock. */
struct soundtrack;

/* Where a video is at some time of the scene's clock, and how it goes on from there. */
struct cue {
	int64_t time;
	int64_t position; /* lap N begins at N times the duration */
	double speed;     /* 0 while it stands still */
	double volume;    /* from 0 to 1 */
	bool loops;       /* or else it ends with the lap that it is in */
};

/* Silent, and costs nothing, until it is cued. */
struct soundtrack *soundtrack_create(struct sound *sound, struct media *media);
/* Takes NULL. */
void soundtrack_destroy(struct soundtrack *track);
/* It is cheap, and makes no click, if the cue carries on from the last. */
void soundtrack_cue(struct soundtrack *track, struct cue cue);

/* While it is lent, the device is closed, and sounds run on unheard. */
void sound_set_lent(struct sound *sound, bool is_lent);

/* For the manual clock: whether all that sounds is decoded up to `time`. If not, calls `ready`. */
bool sound_is_ready_for(struct sound *sound, int64_t time, void (*ready)(void *data), void *data);
/* For the manual clock, which has moved on to `time`: writes exactly the sound until then. */
void sound_step(struct sound *sound, int64_t time);

#endif
