#ifndef SOUND_VOICE_H
#define SOUND_VOICE_H

#include "base/list.h"
#include "sound/stream.h"

#define MAX_BLOCK 480
#define MAX_SOUND_SPEED 16 /* a faster video is silent */

/* A stretch of the mix. */
struct block {
	int64_t time;
	int count;
	float volume;  /* the master's */
	bool is_exact; /* the clock is manual, so nothing drifts and nothing is late */
};

struct fade {
	int64_t start, length;
	float from, to;
};

/* One sound in the mix. All of it is under the mixer's lock. */
struct voice {
	struct list link;
	struct resource *owner;        /* of one of the next two; only the main thread counts it */
	const struct sound_file *file; /* that is played; NULL for a soundtrack */
	struct media *media;           /* if it is streamed */
	char *name, *path;             /* may be NULL */

	/* It should be at `position` at `time`. A file sets its own pace while it is heard. */
	struct {
		int64_t time;
		double position, speed;
	} cue;
	int64_t end; /* a position, or END_OF_TIME */
	float volume;
	struct fade fade;
	bool is_stopping;
	bool is_new; /* a file, whose start waits for the device and the decoder */

	double position, step; /* where it is, and how far each frame takes it */
	float level;           /* its gain in the last frame. At 0 it can jump with no click */
	bool is_off_cue, is_steering, has_failed;
	int64_t silent_until; /* after a failure */
	int64_t next_open;    /* the earliest time for another decoder */
	struct stream *stream;
	const int16_t *streamed; /* from voice_prepare to voice_mix */
};

/* It is silent until its cue and volume are set. Takes a reference to `owner`. */
struct voice *voice_create(struct resource *owner);
void voice_destroy(struct voice *voice);

/* Fades it out from `time`, unless it would end sooner as it is. */
void voice_stop(struct voice *voice, int64_t time, int64_t fade);
/* When it will be over by itself, or END_OF_TIME. */
int64_t voice_end_time(const struct voice *voice);
bool voice_is_over(const struct voice *voice, int64_t time);
/* Whether it would be heard in `block` or very soon. */
bool voice_is_audible(const struct voice *voice, const struct block *block);
/* When one that is not heard next needs looking at, or END_OF_TIME. */
int64_t voice_next_change(const struct voice *voice, const struct block *block);

/* Lets it run on unheard, with no decoder. */
void voice_rest(struct voice *voice);
/* Returns false if its decoder is late. It may be called again for the same time. */
bool voice_prepare(struct voice *voice, const struct block *block);
/* Adds it to `mix`, once it is prepared. */
void voice_mix(struct voice *voice, const struct block *block, float *mix);

#endif
