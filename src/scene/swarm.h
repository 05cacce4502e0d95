#ifndef SCENE_SWARM_H
#define SCENE_SWARM_H

#include "base/util.h"
#include "draw/geometry.h"
#include "scene/playhead.h"

/* What particles are given at birth. A pair is a range to pick from, but for `area`. */
struct emission {
	double rate;    /* a second */
	double life[2]; /* in milliseconds */
	double area[2];
	double direction, spread;
	double speed[2], spin[2];
	int limit, seed;
	bool emitting;
};

/* Never changes: where it is follows from its age. */
struct particle {
	int64_t born, dies;
	struct vec2 emitter; /* where that was, in its parent's space */
	struct vec2 start, velocity;
	double spin;
};

/*
 * The latest particles of one emitter, dead ones included. Each is a function of its number and the
 * seed, and is born at its exact time however late the swarm is brought up to date.
 */
struct swarm {
	struct emission emission;
	struct vec2 emitter;
	int64_t time;           /* up to which particles have been born */
	struct playhead stream; /* counts particles */
	double next_in_stream;
	uint64_t burst_count;
	struct particle *ring; /* has room for the emission's limit */
	int oldest, count;
};

void swarm_destroy(struct swarm *swarm);

/* Bears the particles due by `time`, by when the emitter has moved steadily to `emitter`. */
void swarm_advance(struct swarm *swarm, int64_t time, struct vec2 emitter);
/* From the swarm's time on. A zeroed swarm is ready for this. */
void swarm_configure(struct swarm *swarm, const struct emission *emission, struct vec2 emitter);
void swarm_burst(struct swarm *swarm, int count, struct vec2 emitter);
/* Or NEVER. */
int64_t swarm_next_birth(const struct swarm *swarm);

/* Oldest first. */
static inline const struct particle *swarm_at(const struct swarm *swarm, int index)
{
	return &swarm->ring[(swarm->oldest + index) % swarm->emission.limit];
}

#endif
