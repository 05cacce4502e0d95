#ifndef SCENE_NODES_PARTICLE_POOL_H
#define SCENE_NODES_PARTICLE_POOL_H

#include "base/util.h"
#include "draw/geometry.h"
#include "scene/nodes/playhead.h"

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

/* Particles that are born at once. */
struct burst {
	int count;
	struct vec2 emitter;
	struct emission emission;
};

/*
 * The latest particles of one emitter, dead ones included. Each is a function of its number and the
 * seed, and is born at its exact time however late the pool is brought up to date.
 */
struct particle_pool {
	struct emission emission;
	struct vec2 emitter;
	int64_t time;           /* up to which particles have been born */
	struct playhead stream; /* counts particles */
	double next_in_stream;
	uint64_t burst_count;
	struct particle *ring; /* has room for the emission's limit */
	int oldest, count;
};

void particle_pool_finish(struct particle_pool *pool);

/* Spawns the particles due by `time`, by when the emitter has moved steadily to `emitter`. */
void particle_pool_advance(struct particle_pool *pool, int64_t time, struct vec2 emitter);
/* From the pool's time on. A zeroed pool is ready for this. */
void particle_pool_configure(struct particle_pool *pool, const struct emission *emission,
                             struct vec2 emitter);
void particle_pool_burst(struct particle_pool *pool, const struct burst *burst);
/* Or NEVER. */
int64_t particle_pool_next_birth(const struct particle_pool *pool);

/* Oldest first. */
static inline const struct particle *particle_pool_at(const struct particle_pool *pool, int index)
{
	return &pool->ring[(pool->oldest + index) % pool->emission.limit];
}

#endif
