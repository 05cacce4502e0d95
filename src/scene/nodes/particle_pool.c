#include "scene/nodes/particle_pool.h"

#include "base/alloc.h"
#include "base/memory.h"

/* Keeps the numbers of a burst's particles apart from the stream's. */
#define FIRST_IN_BURSTS (UINT64_C(1) << 62)

/* In the rings of all pools. Past it, a pool gets what is left, and at least one. */
#define MAX_ALL_PARTICLES 1000000

static int all_particles;

void particle_pool_finish(struct particle_pool *pool)
{
	all_particles -= pool->emission.limit;
	free(pool->ring);
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
	uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

static double pick(uint64_t *state, double from, double to)
{
	return from + (to - from) * (double)(next_random(state) >> 11) * 0x1p-53;
}

static void spawn(struct particle_pool *pool, const struct emission *emission, uint64_t number,
                  int64_t time, struct vec2 emitter)
{
	int limit = pool->emission.limit;
	struct particle *particle = &pool->ring[(pool->oldest + pool->count) % limit];
	if (pool->count < limit)
		pool->count++;
	else
		pool->oldest = (pool->oldest + 1) % limit;

	uint64_t state = next_random(&number) + (uint64_t)emission->seed;
	double angle = radians(emission->direction + emission->spread * pick(&state, -0.5, 0.5));
	double speed = pick(&state, emission->speed[0], emission->speed[1]);
	double life = pick(&state, emission->life[0], emission->life[1]);
	particle->born = time;
	particle->dies = time + llround(life * NS_PER_MS);
	particle->emitter = emitter;
	particle->start.x = emission->area[0] * pick(&state, -0.5, 0.5);
	particle->start.y = emission->area[1] * pick(&state, -0.5, 0.5);
	particle->velocity = (struct vec2){ speed * cos(angle), speed * sin(angle) };
	particle->spin = pick(&state, emission->spin[0], emission->spin[1]);
}

int64_t particle_pool_next_birth(const struct particle_pool *pool)
{
	return pool->stream.rate > 0 ? playhead_time_at(&pool->stream, pool->next_in_stream)
	                             : NEVER;
}

void particle_pool_advance(struct particle_pool *pool, int64_t time, struct vec2 emitter)
{
	if (time <= pool->time)
		return;
	/* Any before these would only be pushed out again. */
	double first_kept = floor(playhead_position(&pool->stream, time)) - pool->emission.limit;
	pool->next_in_stream = fmax(pool->next_in_stream, first_kept - 1);

	struct vec2 from = pool->emitter;
	for (int64_t born; (born = particle_pool_next_birth(pool)) <= time;) {
		double share = (double)(born - pool->time) / (double)(time - pool->time);
		spawn(pool, &pool->emission, (uint64_t)pool->next_in_stream++, born,
		      (struct vec2){ from.x + (emitter.x - from.x) * share,
		                     from.y + (emitter.y - from.y) * share });
	}
	pool->time = time;
}

static void resize(struct particle_pool *pool, int limit)
{
	struct particle *ring = xcalloc((size_t)limit, sizeof(*ring));
	int kept = MIN(pool->count, limit);
	for (int i = 0; i < kept; i++)
		ring[i] = *particle_pool_at(pool, pool->count - kept + i);
	free(pool->ring);
	pool->ring = ring;
	pool->oldest = 0;
	pool->count = kept;
}

void particle_pool_configure(struct particle_pool *pool, const struct emission *emission,
                             struct vec2 emitter)
{
	int others = all_particles - pool->emission.limit;
	int limit = MAX(MIN(emission->limit, MAX_ALL_PARTICLES - others), 1);
	if (limit > pool->emission.limit &&
	    !memory_allows(MEMORY_DRAWN, (size_t)limit * sizeof(*pool->ring), NULL))
		limit = MAX(pool->emission.limit, 1);
	if (limit != pool->emission.limit)
		resize(pool, limit);
	all_particles = others + limit;
	pool->emission = *emission;
	pool->emission.limit = limit;
	pool->emitter = emitter;
	playhead_set_rate(&pool->stream, pool->time,
	                  emission->emitting ? emission->rate / NS_PER_SECOND : 0);
}

void particle_pool_burst(struct particle_pool *pool, const struct burst *burst)
{
	for (int i = 0; i < MIN(burst->count, pool->emission.limit); i++)
		spawn(pool, &burst->emission, FIRST_IN_BURSTS + pool->burst_count++, pool->time,
		      burst->emitter);
}
