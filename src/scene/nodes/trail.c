#include "scene/nodes/trail.h"

#include <string.h>

#include "base/clock.h"
#include "scene/nodes/parts.h"
#include "scene/nodes/trail_path.h"

#define MAX_TRAIL_MS 60000
/* A ribbon is drawn in slices of one colour each, about this far apart in time. */
#define SLICE_TIME (5 * NS_PER_MS)
#define FEWEST_SLICES 48
#define MAX_TRAIL_SLICES 256

struct trail {
	struct node node;
	char *follow;
	struct file_value image;
	double life, width, end_width, interval, max_jump;
	struct color color, end_color;
	bool emitting, local, smooth;

	struct list link;   /* in the stage's `trails` */
	uintptr_t followed; /* the last target, to tell when another has taken its name */
	struct trail_path path;
};

#define OWN(member) FIELD(struct trail, member)

static const struct property trail_properties[] = {
	{ OWN(follow), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL | PROPERTY_REFERENCE,
	  .help = "The name or path of the node that leaves it. Setting it starts a new stroke" },
	{ OWN(life), NUMBER(1, MAX_TRAIL_MS), .initial = { 500 },
	  .help = "Milliseconds that each part takes to fade" },
	{ OWN(width), NUMBER(0, MAX_TEXTURE_SIZE), .initial = { 8 },
	  .help = "The ribbon's width at the node" },
	{ OWN(end_width), NUMBER(0, MAX_TEXTURE_SIZE), .help = "Its width at the tail" },
	{ OWN(color), COLOR(255, 255, 255, 255), .help = "Its colour at the node" },
	{ OWN(end_color), COLOR(0, 0, 0, 0),
	  .help = "The hue that it turns to as it fades; by default it keeps its own" },
	{ OWN(image), FILE_OF(ASSET_IMAGE), .flags = PROPERTY_OPTIONAL,
	  .help = "A picture to leave afterimages of, in place of a ribbon" },
	{ OWN(interval), NUMBER(1, MAX_TRAIL_MS), .initial = { 50 },
	  .help = "Milliseconds between afterimages" },
	{ OWN(smooth), .type = PROPERTY_BOOLEAN, .help = "Blend between the picture's pixels" },
	{ OWN(emitting), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Whether it grows as the node moves" },
	{ OWN(max_jump), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .help = "A longer move than this in one frame leaves no streak" },
	{ OWN(local), .type = PROPERTY_BOOLEAN,
	  .help = "It moves with its own group, and does not stay where it was left" },
	{ 0 },
};

static int64_t life_of(const struct trail *trail)
{
	return llround(trail->life * NS_PER_MS);
}

/* From the world to the trail's group. Returns false if that is flattened to nothing. */
static bool map_to_group(const struct trail *trail, struct affine *map)
{
	*map = AFFINE_IDENTITY;
	const struct object *parent = trail->node.object.parent;
	if (trail->node.floating || parent->type->kind != OBJECT_NODE)
		return true;
	struct affine world = group_world_transform((const struct node *)parent);
	return affine_invert(&world, map);
}

static struct object *target_of(const struct trail *trail)
{
	struct object *target = trail->follow && trail->emitting
	                                ? stage_find_near(&trail->node.object, trail->follow, NULL)
	                                : NULL;
	return target && target->type->kind == OBJECT_NODE ? target : NULL;
}

static void note_place(struct trail *trail, const struct object *target, int64_t time)
{
	struct trail_path *path = &trail->path;
	struct affine map = AFFINE_IDENTITY;
	struct vec3 place = { NAN, 0, 0 };
	if (target && (!trail->local || map_to_group(trail, &map)))
		place = affine_point(&map,
		                     node_world_transform((const struct node *)target).origin);
	if (!(vec3_length(place) < MAX_WORLD_EXTENT)) {
		trail->followed = 0;
		return;
	}
	if (trail->followed != (uintptr_t)target ||
	    vec3_length(vec3_subtract(place, path->points.items[path->points.count - 1].place)) >
	            trail->max_jump)
		trail_path_break(path);
	trail->followed = (uintptr_t)target;
	trail_path_add(path, time, place, life_of(trail));
}

void trails_advance(struct stage *stage)
{
	if (!stage_lists_any(&stage->trails))
		return;
	list_for_each(struct trail, trail, &stage->trails, link)
		note_place(trail, target_of(trail), stage->time);
}

void trails_note_turn(struct stage *stage, const struct object *object, int64_t time,
                      void (*catch_up)(struct object *target, int64_t time))
{
	if (!stage_lists_any(&stage->trails))
		return;
	list_for_each(struct trail, trail, &stage->trails, link) {
		/* Or a thousand animations with a thousand trails would mean a million look-ups. */
		if (trail->followed && trail->followed != (uintptr_t)object &&
		    list_is_empty(&object->children))
			continue;
		struct object *target = target_of(trail);
		if (target && (!trail->followed || object_is_in(target, object))) {
			catch_up(target, time);
			note_place(trail, target, time);
		}
	}
}

static void trail_changed(struct object *object, const struct object_change *change)
{
	struct trail *trail = (struct trail *)object;
	struct stage *stage = stage_of(object);
	if (stage && !trail->link.next)
		stage_list_add(&stage->trails, &trail->link);
	const char *name = change->property ? change->property->name : "";
	bool has_new_space = strcmp(name, "local") == 0 && change->old->boolean != trail->local;
	if (has_new_space)
		trail->path.points.count = 0;
	if (has_new_space || strcmp(name, "follow") == 0)
		trail->followed = 0;
}

static void trail_finish(struct object *object)
{
	struct trail *trail = (struct trail *)object;
	stage_list_remove(&trail->link);
	trail_path_finish(&trail->path);
}

/* From its points to its own space. */
static bool map_points(const struct trail *trail, struct affine *map)
{
	*map = AFFINE_IDENTITY;
	return trail->local || map_to_group(trail, map);
}

/* Whether it went somewhere from this point to the next, after `since`. */
static bool is_stroke(const struct trail_path *path, size_t index, int64_t since)
{
	const struct trail_point *from = &path->points.items[index], *to = from + 1;
	return from->run == to->run && to->time > since && !vec3_equal(from->place, to->place);
}

static bool measure_trail(const struct node *node, int64_t time, struct extent *extent)
{
	const struct trail *trail = (const struct trail *)node;
	const struct trail_path *path = &trail->path;
	const struct image *image = image_from_resource(trail->image.content);
	double reach = image ? MAX(image->width, image->height)
	                     : MAX(trail->width, trail->end_width) / 2 + 1;
	*extent = (struct extent){ .steps = path->points.count };
	struct affine map;
	if (!map_points(trail, &map))
		return true;
	for (size_t i = 0; i + 1 < path->points.count; i++) {
		if (!is_stroke(path, i, time - life_of(trail)))
			continue;
		for (size_t end = i; end <= i + 1; end++) {
			struct vec3 at = affine_point(&map, path->points.items[end].place);
			struct rect own = rect_grow((struct rect){ at.x, at.y, 0, 0 }, reach);
			extent->bounds = rect_is_empty(extent->bounds)
			                         ? own
			                         : rect_union(extent->bounds, own);
			extent->is_deep |= fabs(at.z) > 1e-6;
		}
	}
	return true;
}

/* A trail on its way into a draw list. */
struct pen {
	const struct trail *trail;
	struct parts *parts;
	struct affine map;
	bool has_eye;
	struct vec3 eye;
	struct trail_point knots[3]; /* the last of this stroke, with the newest first */
	int count;
	struct vec3 edges[2]; /* of the ribbon, at the oldest of three knots */
};

static double age_at(const struct pen *pen, int64_t time)
{
	return CLAMP((double)(pen->parts->moment->time - time) / (double)life_of(pen->trail), 0, 1);
}

static struct color color_at(const struct pen *pen, int64_t time)
{
	struct color from = pen->trail->color, to = pen->trail->end_color;
	if (!(to.r | to.g | to.b | to.a))
		to = from;
	to.a = 0;
	return color_mix(from, to, age_at(pen, time));
}

static struct vec3 with_length(struct vec3 v, double length)
{
	double old = vec3_length(v);
	return old > 0 ? vec3_scale(v, length / old) : v;
}

static struct vec3 line_of_sight(const struct pen *pen, struct vec3 place)
{
	return pen->has_eye ? vec3_subtract(place, pen->eye) : (struct vec3){ 0, 0, 1 };
}

/* Where the ribbon's two edges pass `knot`, on its way from `from` to `to`. It faces the eye. */
static void find_edges(const struct pen *pen, const struct trail_point *from,
                       const struct trail_point *knot, const struct trail_point *to,
                       struct vec3 edges[static 2])
{
	const struct trail *trail = pen->trail;
	double width = trail->width + (trail->end_width - trail->width) * age_at(pen, knot->time);
	struct vec3 way = vec3_subtract(to->place, from->place);
	struct vec3 side = with_length(vec3_cross(way, line_of_sight(pen, knot->place)), width / 2);
	edges[0] = vec3_add(knot->place, side);
	edges[1] = vec3_subtract(knot->place, side);
}

static void add_triangle(const struct pen *pen, struct vec3 a, struct vec3 b, struct vec3 c,
                         struct color color)
{
	struct draw_quad quad = { .shape = { 0, 0, 1, 1 },
		                  .paint.color = color,
		                  .is_triangle = true };
	struct affine place = { .x = vec3_subtract(b, a), .y = vec3_subtract(c, b), .origin = a };
	parts_add_deep(pen->parts, &quad, &place);
}

/* From the knot before `index` up to that one. Slices share their edges, and never overlap. */
static void add_slice(struct pen *pen, int index)
{
	const struct trail_point *knot = &pen->knots[index], *before = knot + 1;
	struct vec3 edges[2];
	find_edges(pen, before, knot, &pen->knots[0], edges);
	struct color color = color_at(pen, before->time + (knot->time - before->time) / 2);
	add_triangle(pen, pen->edges[0], edges[0], edges[1], color);
	add_triangle(pen, pen->edges[0], pen->edges[1], edges[1], color);
	memcpy(pen->edges, edges, sizeof(edges));
}

static void add_knot(struct pen *pen, struct trail_point knot)
{
	knot.place = affine_point(&pen->map, knot.place);
	if (pen->count && vec3_length(vec3_subtract(knot.place, pen->knots[0].place)) < 1e-6)
		return;
	memmove(pen->knots + 1, pen->knots, 2 * sizeof(knot));
	pen->knots[0] = knot;
	if (++pen->count == 2)
		find_edges(pen, &pen->knots[1], &pen->knots[1], &knot, pen->edges);
	else if (pen->count > 2)
		add_slice(pen, 1);
}

static void end_stroke(struct pen *pen)
{
	if (pen->count >= 2)
		add_slice(pen, 0);
	pen->count = 0;
}

static void add_afterimage(const struct pen *pen, struct trail_point point, struct image *image)
{
	struct rect whole = { 0, 0, image->width, image->height };
	struct draw_quad quad = {
		.shape = { -whole.width / 2, -whole.height / 2, whole.width, whole.height },
		.paint = { FILL_IMAGE, color_at(pen, point.time), .image = image, .source = whole },
		.smooth = pen->trail->smooth || image->stored_width != image->width,
	};
	struct affine place = AFFINE_IDENTITY;
	place.origin = affine_point(&pen->map, point.place);
	if (pen->has_eye)
		parts_face_eye(pen->parts, &place);
	parts_add_deep(pen->parts, &quad, &place);
}

/* It is sampled at fixed times, so the frame rate does not show, and corners hold still. */
static void list_trail(const struct node *node, struct parts *parts)
{
	const struct trail *trail = (const struct trail *)node;
	const struct trail_path *path = &trail->path;
	struct image *image = image_from_resource(trail->image.content);
	struct pen pen = { .trail = trail, .parts = parts };
	map_points(trail, &pen.map);
	pen.has_eye = parts_find_eye(parts, &pen.eye);
	int64_t life = life_of(trail), since = parts->moment->time - life;
	int64_t step = image ? llround(trail->interval * NS_PER_MS)
	                     : MIN(SLICE_TIME, life / FEWEST_SLICES);
	step = MAX(step, life / MAX_TRAIL_SLICES);
	for (size_t i = 0; i + 1 < path->points.count; i++) {
		const struct trail_point *from = &path->points.items[i], *to = from + 1;
		if (!is_stroke(path, i, since))
			continue;
		parts->moment->moving = true;
		if (pen.count && pen.knots[0].run != from->run)
			end_stroke(&pen);
		if (!image && (i == 0 || !is_stroke(path, i - 1, since)))
			add_knot(&pen, trail_path_between(path, i, since));
		int64_t first = (MAX(from->time, since) + step - 1) / step * step;
		for (int64_t time = first; time < to->time; time += step) {
			if (image)
				add_afterimage(&pen, trail_path_between(path, i, time), image);
			else
				add_knot(&pen, trail_path_between(path, i, time));
		}
		if (!image && (i + 2 == path->points.count || !is_stroke(path, i + 1, since)))
			add_knot(&pen, *to);
	}
	end_stroke(&pen);
}

const struct node_type trail_type = {
	.base = { NODE_TYPE("trail", struct trail, trail_properties),
	          .help = "A ribbon or afterimages that fade behind another node",
	          .changed = trail_changed, .finish = trail_finish },
	.hit_shape = HIT_NEVER,
	.measure = measure_trail,
	.list_parts = list_trail,
};
