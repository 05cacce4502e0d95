#include "scene/nodes/particles.h"

#include "scene/nodes/parts.h"

#define MAX_PARTICLES 10000
#define MAX_LIFE_MS 600000
#define MAX_SPEED 1e5

struct particles {
	struct node node;
	struct file_value image;
	struct emission emission;
	int burst;
	double size, gravity[2];
	double start_scale, end_scale;
	struct color start_color, end_color;
	bool smooth, local;
	struct particle_pool pool;
};

#define OWN(member) FIELD(struct particles, member)
#define BIRTH(member) FIELD_NAMED(#member, struct particles, emission.member)
#define RANGE(low, high) NUMBERS(2, low, high), .flags = PROPERTY_UNIFORM | PROPERTY_SHOWN_AS_ONE

static const struct property particles_properties[] = {
	{ OWN(image), FILE_OF(ASSET_IMAGE), .flags = PROPERTY_OPTIONAL,
	  .help = "A picture for each particle; plain squares by default" },
	{ OWN(size), NUMBER(0, MAX_TEXTURE_SIZE), .initial = { 3 },
	  .help = "The side of a plain square" },
	{ OWN(smooth), .type = PROPERTY_BOOLEAN, .help = "Blend between the picture's pixels" },
	{ BIRTH(emitting), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Whether particles are born at the rate" },
	{ BIRTH(rate), NUMBER(0, 1e5), .initial = { 80 }, .help = "Particles born in a second" },
	{ OWN(burst), INTEGER(0, MAX_PARTICLES),
	  .help = "Each time it is set, this many are born at once" },
	{ BIRTH(limit), INTEGER(1, MAX_PARTICLES), .initial = { 500 },
	  .help = "How many of the latest particles are kept" },
	{ BIRTH(life), RANGE(1, MAX_LIFE_MS), .initial = { 700, 1400 },
	  .help = "Milliseconds that one lives: a number, or [least,most]" },
	{ BIRTH(area), RANGE(0, MAX_COORDINATE),
	  .help = "The [w,h] around the emitter in which they are born" },
	{ BIRTH(direction), COORDINATE, .initial = { -90 },
	  .help = "Where they fly, in degrees clockwise from the right" },
	{ BIRTH(spread), NUMBER(0, 360), .initial = { 45 },
	  .help = "The width of their fan in degrees; 360 is all round" },
	{ BIRTH(speed), RANGE(-MAX_SPEED, MAX_SPEED), .initial = { 50, 110 },
	  .help = "Pixels a second at birth: a number, or [least,most]" },
	{ OWN(gravity), NUMBERS(2, -MAX_SPEED, MAX_SPEED), .initial = { 0, 100 },
	  .help = "The [x,y] that is added to their speed each second" },
	{ BIRTH(spin), RANGE(-MAX_SPEED, MAX_SPEED),
	  .help = "Degrees a second, clockwise: a number, or [least,most]" },
	{ OWN(start_scale), NUMBER(0, 1000), .initial = { 1 }, .help = "Scale at birth" },
	{ OWN(end_scale), NUMBER(0, 1000), .initial = { 0.5 }, .help = "Scale at death" },
	{ OWN(start_color), COLOR(255, 255, 255, 255), .help = "Colour at birth" },
	{ OWN(end_color), COLOR(255, 255, 255, 0), .help = "Colour at death" },
	{ OWN(local), .type = PROPERTY_BOOLEAN,
	  .help = "Particles move with the emitter, and do not stay where they were born" },
	{ BIRTH(seed), INTEGER(0, INT32_MAX), .help = "Another seed gives other particles" },
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static void particles_changed(struct object *object, const struct object_change *change)
{
	struct particles *particles = (struct particles *)object;
	struct particle_pool *pool = &particles->pool;
	struct vec2 emitter = { particles->node.x, particles->node.y };
	particle_pool_advance(pool, change->time, change->gradual ? emitter : pool->emitter);
	particle_pool_configure(pool, &particles->emission, emitter);
}

struct burst particles_burst_of(const struct object *object)
{
	const struct particles *particles = (const struct particles *)object;
	return (struct burst){ particles->burst,
		               { particles->node.x, particles->node.y },
		               particles->emission };
}

void particles_spawn(struct object *object, struct burst burst)
{
	particle_pool_burst(&((struct particles *)object)->pool, &burst);
}

static void particles_finish(struct object *object)
{
	particle_pool_finish(&((struct particles *)object)->pool);
}

static struct vec2 size_of(const struct particles *particles)
{
	const struct image *image = image_from_resource(particles->image.content);
	return image ? (struct vec2){ image->width, image->height }
	             : (struct vec2){ particles->size, particles->size };
}

static double seconds(int64_t time)
{
	return (double)time / NS_PER_SECOND;
}

/* Takes the emitter's past places to where they are in its own space now. */
static struct affine trail_of(const struct particles *particles)
{
	const struct node *node = &particles->node;
	struct affine map = node_flat_transform(node), back = { 0 };
	node_place_picture(node, 0, 0, &map);
	double determinant = map.x.x * map.y.y - map.x.y * map.y.x;
	if (particles->local || !isnormal(determinant))
		return back;
	back.x = (struct vec3){ map.y.y / determinant, -map.x.y / determinant, 0 };
	back.y = (struct vec3){ -map.y.x / determinant, map.x.x / determinant, 0 };
	back.origin = affine_flat_point(&back, -node->x, -node->y);
	return back;
}

static struct vec2 birthplace(const struct particle *particle, const struct affine *trail)
{
	struct vec3 emitter = affine_flat_point(trail, particle->emitter.x, particle->emitter.y);
	return (struct vec2){ emitter.x + particle->start.x, emitter.y + particle->start.y };
}

/* Around all the way of a particle that is born in `area`. */
static struct rect range_of(const struct particles *particles, struct rect area, double speed,
                            double life)
{
	struct vec2 size = size_of(particles);
	double scale = fmax(particles->start_scale, particles->end_scale);
	struct rect range = rect_grow(area, speed * life + (size.x + size.y) / 2 * scale + 1);
	struct rect fallen = range;
	fallen.x += particles->gravity[0] * life * life / 2;
	fallen.y += particles->gravity[1] * life * life / 2;
	return rect_union(range, fallen);
}

static struct rect range_of_unborn(const struct particles *particles)
{
	const struct emission *emission = &particles->emission;
	const double *area = emission->area;
	return range_of(particles, (struct rect){ -area[0] / 2, -area[1] / 2, area[0], area[1] },
	                fmax(fabs(emission->speed[0]), fabs(emission->speed[1])),
	                fmax(emission->life[0], emission->life[1]) / 1000);
}

/* The bounds hold the future too, since a node that is culled asks for no more frames. */
static bool measure_particles(const struct node *node, int64_t time, struct extent *extent)
{
	const struct particles *particles = (const struct particles *)node;
	struct particle_pool *pool = &((struct particles *)node)->pool;
	*extent = (struct extent){ 0 };
	particle_pool_advance(pool, time, pool->emitter);
	if (particle_pool_next_birth(pool) != NEVER)
		extent->bounds = range_of_unborn(particles);

	struct affine trail = trail_of(particles);
	for (int i = 0; i < pool->count; i++) {
		const struct particle *particle = particle_pool_at(pool, i);
		if (particle->dies <= time)
			continue;
		struct vec2 start = birthplace(particle, &trail), velocity = particle->velocity;
		struct rect range = range_of(particles, (struct rect){ start.x, start.y, 0, 0 },
		                             fmax(fabs(velocity.x), fabs(velocity.y)),
		                             seconds(particle->dies - particle->born));
		extent->bounds =
			rect_is_empty(extent->bounds) ? range : rect_union(extent->bounds, range);
	}
	return true;
}

static struct image *pick_frame(struct image *image, int64_t lived, struct frame_cue *cue)
{
	if (!image_is_animated(image))
		return image;
	int index = image_frame_at(image, lived);
	*cue = (struct frame_cue){ .index = index, .next = (index + 1) % (int)image->frames.count };
	return image->frames.items[index].image;
}

static void list_particle(const struct particles *particles, const struct particle *particle,
                          struct vec2 start, struct parts *parts)
{
	int64_t lived = parts->moment->time - particle->born;
	double age = seconds(lived), share = age / seconds(particle->dies - particle->born);
	double scale =
		particles->start_scale + (particles->end_scale - particles->start_scale) * share;
	struct vec2 size = size_of(particles);
	struct image *image = image_from_resource(particles->image.content);
	/* Or edges that snap to pixels would make oblongs of small squares. */
	if (!image && size.x * scale > 1)
		scale = round(size.x * scale) / size.x;
	struct draw_quad quad = {
		.shape = { -size.x * scale / 2, -size.y * scale / 2, size.x * scale,
		           size.y * scale },
		.paint.color = color_mix(particles->start_color, particles->end_color, share),
	};
	if (image) {
		quad.paint.fill = FILL_IMAGE;
		quad.paint.image = pick_frame(image, lived, &parts->moment->cue);
		quad.paint.source = (struct rect){ 0, 0, size.x, size.y };
		quad.smooth = particles->smooth || image->stored_width != image->width;
	}

	struct affine place = AFFINE_IDENTITY;
	place.origin.x = start.x + (particle->velocity.x + particles->gravity[0] * age / 2) * age;
	place.origin.y = start.y + (particle->velocity.y + particles->gravity[1] * age / 2) * age;
	axes_turn(&place.x, &place.y, particle->spin * age);
	parts_add(parts, &quad, &place);
}

static void list_particles(const struct node *node, struct parts *parts)
{
	const struct particles *particles = (const struct particles *)node;
	const struct particle_pool *pool = &particles->pool;
	struct moment *moment = parts->moment;
	struct affine trail = trail_of(particles);
	for (int i = 0; i < pool->count; i++) {
		const struct particle *particle = particle_pool_at(pool, i);
		if (particle->dies > moment->time) {
			list_particle(particles, particle, birthplace(particle, &trail), parts);
			moment->moving = true;
		}
	}
	if (!moment->moving && particle_pool_next_birth(pool) != NEVER)
		note_step(&moment->next_step,
		          MAX(particle_pool_next_birth(pool), moment->time + 1));
}

const struct node_type particles_type = {
	.base = { NODE_TYPE("particles", struct particles, particles_properties),
	          .help = "An emitter of sparks, smoke or snow", .changed = particles_changed,
	          .finish = particles_finish },
	.hit_shape = HIT_NEVER,
	.measure = measure_particles,
	.list_parts = list_particles,
};
