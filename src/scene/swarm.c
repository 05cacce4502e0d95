#include "scene/swarm.h"

#include "base/alloc.h"

/* Keeps the numbers of a burst's particles apart from the stream's. */
#define FIRST_IN_BURSTS (UINT64_C(1) << 62)

/* In the rings of all swarms. Past it, a swarm gets what is left, and at least one. */
#define MAX_ALL_PARTICLES 1000000

static int all_particles;

void swarm_destroy(struct swarm *swarm)
{
	if (!swarm)
		return;
	all_particles -= swarm->emission.limit;
	free(swarm->ring);
	free(swarm);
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

static void bear(struct swarm *swarm, uint64_t number, int64_t time, struct vec2 emitter)
{
	const struct emission *emission = &swarm->emission;
	struct particle *particle = &swarm->ring[(swarm->oldest + swarm->count) % emission->limit];
	if (swarm->count < emission->limit)
		swarm->count++;
	else
		swarm->oldest = (swarm->oldest + 1) % emission->limit;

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

int64_t swarm_next_birth(const struct swarm *swarm)
{
	return swarm->stream.rate > 0 ? playhead_time_at(&swarm->stream, swarm->next_in_stream)
	                              : NEVER;
}

void swarm_advance(struct swarm *swarm, int64_t time, struct vec2 emitter)
{
	if (time <= swarm->time)
		return;
	/* Any before these would only be pushed out again. */
	double first_kept = floor(playhead_position(&swarm->stream, time)) - swarm->emission.limit;
	swarm->next_in_stream = fmax(swarm->next_in_stream, first_kept - 1);

	struct vec2 from = swarm->emitter;
	for (int64_t born; (born = swarm_next_birth(swarm)) <= time;) {
		double share = (double)(born - swarm->time) / (double)(time - swarm->time);
		bear(swarm, (uint64_t)swarm->next_in_stream++, born,
		     (struct vec2){ from.x + (emitter.x - from.x) * share,
		                    from.y + (emitter.y - from.y) * share });
	}
	swarm->time = time;
}

static void resize(struct swarm *swarm, int limit)
{
	struct particle *ring = xcalloc((size_t)limit, sizeof(*ring));
	int kept = MIN(swarm->count, limit);
	for (int i = 0; i < kept; i++)
		ring[i] = *swarm_at(swarm, swarm->count - kept + i);
	free(swarm->ring);
	swarm->ring = ring;
	swarm->oldest = 0;
	swarm->count = kept;
}

void swarm_configure(struct swarm *swarm, const struct emission *emission, struct vec2 emitter)
{
	int others = all_particles - swarm->emission.limit;
	int limit = MAX(MIN(emission->limit, MAX_ALL_PARTICLES - others), 1);
	if (limit != swarm->emission.limit)
		resize(swarm, limit);
	all_particles = others + limit;
	swarm->emission = *emission;
	swarm->emission.limit = limit;
	swarm->emitter = emitter;
	playhead_set_rate(&swarm->stream, swarm->time,
	                  emission->emitting ? emission->rate / NS_PER_SECOND : 0);
}

void swarm_burst(struct swarm *swarm, int count, struct vec2 emitter)
{
	for (int i = 0; i < MIN(count, swarm->emission.limit); i++)
		bear(swarm, FIRST_IN_BURSTS + swarm->burst_count++, swarm->time, emitter);
}
