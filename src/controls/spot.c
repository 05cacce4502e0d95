#include "controls/spot.h"

#include "scene/emit/hit.h"
#include "server/value.h"

#define TAP_SLIP (1.0 / 30) /* of the screen's shorter side */
#define EDGE 1e-3           /* a rectangle's far edges are outside it */

const char *const space_names[] = {
	[SPACE_CANVAS] = "canvas",
	[SPACE_SCREEN] = "screen",
	NULL,
};

/* A placement only scales and turns by quarters, so its axes are square to each other. */
static struct vec2 unplace(const struct affine *placement, struct vec2 point)
{
	struct vec3 from = { point.x - placement->origin.x, point.y - placement->origin.y, 0 };
	return (struct vec2){ vec3_dot(from, placement->x) / vec3_dot(placement->x, placement->x),
		              vec3_dot(from, placement->y) / vec3_dot(placement->y, placement->y) };
}

struct vec2 spot_on_screen(struct spot spot)
{
	const struct stage *stage = stack_bottom(screen_stack(spot.screen));
	if (spot.space == SPACE_SCREEN || !stage)
		return spot.at;
	struct vec2 bent =
		screen_has_effects(spot.screen) ? spot.at : stage_apply_curvature(stage, spot.at);
	struct affine placement = screen_placement(spot.screen);
	struct vec3 point = affine_flat_point(&placement, bent.x, bent.y);
	return screen_bend(spot.screen, (struct vec2){ point.x, point.y }, false);
}

struct vec2 spot_on_canvas(struct spot spot)
{
	const struct stage *stage = stack_bottom(screen_stack(spot.screen));
	if (spot.space == SPACE_CANVAS || !stage)
		return spot.at;
	struct affine placement = screen_placement(spot.screen);
	struct vec2 at = unplace(&placement, screen_bend(spot.screen, spot.at, true));
	return screen_has_effects(spot.screen) ? at : stage_undo_curvature(stage, at);
}

static struct vec2 map_point(struct vec2 point, struct rect from, struct rect to)
{
	struct rect mapped = rect_map((struct rect){ point.x, point.y, 0, 0 }, from, to);
	return (struct vec2){ mapped.x, mapped.y };
}

/* A push is fitted into the canvas of the stage beneath it, and an overlay to the screen. */
struct vec2 spot_on_stage(struct spot spot, size_t place)
{
	const struct stack *stack = screen_stack(spot.screen);
	const struct stage *stage = stack->stages[place];
	if (!place_is_overlay(place))
		return map_point(spot_on_canvas(spot), stage_area_on(stage, stack_bottom(stack)),
		                 stage_canvas(stage));
	struct affine placement = screen_overlay_placement(spot.screen, stage);
	return unplace(&placement, screen_bend(spot.screen, spot_on_screen(spot), true));
}

struct spot spot_from_stage(struct screen *screen, size_t place, struct vec2 point)
{
	const struct stack *stack = screen_stack(screen);
	const struct stage *stage = stack->stages[place];
	if (!place_is_overlay(place)) {
		struct rect area = stage_area_on(stage, stack_bottom(stack));
		return (struct spot){ screen, map_point(point, stage_canvas(stage), area),
			              SPACE_CANVAS };
	}
	struct affine placement = screen_overlay_placement(screen, stage);
	struct vec3 at = affine_flat_point(&placement, point.x, point.y);
	return (struct spot){ screen, screen_bend(screen, (struct vec2){ at.x, at.y }, false),
		              SPACE_SCREEN };
}

struct spot spot_move(struct spot spot, struct vec2 by)
{
	const struct screen *screen = spot.screen;
	const struct stage *stage = stack_bottom(screen_stack(screen));
	struct screen_stats stats = screen_stats(screen);
	struct affine placement = screen_placement(screen);
	struct rect room = { 0, 0, stats.width, stats.height };
	if (stage)
		room = rect_intersect(room, affine_bounds(&placement, stage_canvas(stage)));
	room = rect_grow(room, -EDGE * MAX(vec3_length(placement.x), vec3_length(placement.y)));

	struct vec3 step = vec3_combine(placement.x, by.x / vec3_length(placement.x), placement.y,
	                                by.y / vec3_length(placement.y));
	struct vec2 from = spot_on_screen(spot);
	struct vec2 to = { CLAMP(from.x + step.x, room.x, room.x + room.width),
		           CLAMP(from.y + step.y, room.y, room.y + room.height) };
	return (struct spot){ spot.screen, to, SPACE_SCREEN };
}

bool spots_are_apart(struct spot a, struct spot b)
{
	struct screen_stats stats = screen_stats(a.screen);
	struct vec2 from = spot_on_screen(a), to = spot_on_screen(b);
	return a.screen != b.screen ||
	       hypot(to.x - from.x, to.y - from.y) > TAP_SLIP * MIN(stats.width, stats.height);
}

json_t *point_to_json(struct vec2 point)
{
	return json_pack("{so so}", "x", number_to_json(round(point.x * 1000) / 1000), "y",
	                 number_to_json(round(point.y * 1000) / 1000));
}
