#ifndef SCENE_NODES_SEQUENCE_H
#define SCENE_NODES_SEQUENCE_H

#include "scene/nodes/sprite.h"

#define MAX_CLIPS 256
#define MAX_CLIP_FRAMES 1024

/* An animation that a client defines. */
struct clip {
	char *name;
	struct records *frames; /* of struct numbers_or_name */
	double from, to, ms;
	enum play_direction direction;
	int plays;
};

extern const struct property clip_fields[];

/* The frames that a sprite plays, wherever they were defined. Times are nanoseconds into it. */
struct sequence {
	const struct sprite *sprite;
	const struct numbers_or_name *frames; /* or else `indices`, or else from `first` on */
	const int *indices;
	int first, count;
	int64_t duration; /* of every frame, or 0 for each one's own */
	enum play_direction direction;
	int plays; /* 0: for ever */
};

/* Checks the clips and the animation of a sprite that has its picture. */
bool sequence_check(const struct sprite *sprite, struct error *error);
/* Returns false if the sprite has nothing to play. */
bool sequence_init(struct sequence *sequence, const struct sprite *sprite);

/* How many frames sequence_check may look at, and names compare. */
size_t sequence_weigh_clips(const struct sprite *sprite);

/* Lends one of its `count` frames, in the order in which they were listed. */
struct numbers_or_name sequence_frame(const struct sequence *sequence, int place);

/* How long it takes to come round to its start. */
double sequence_lap(const struct sequence *sequence);
/* When its last frame has had its time, or INFINITY. */
double sequence_end(const struct sequence *sequence);
/* Lends the frame at `time`. `next` becomes the time of the one after, or INFINITY. */
struct numbers_or_name sequence_frame_at(const struct sequence *sequence, double time,
                                         double *next);

#endif
