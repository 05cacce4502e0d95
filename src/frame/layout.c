#include "frame/layout.h"

#include <string.h>

static struct vec3 turn_quarter(struct vec3 v)
{
	return (struct vec3){ -v.y, v.x, v.z };
}

struct affine layout_place(const struct stage *stage, int output_width, int output_height,
                           int quarter_turns)
{
	double width = quarter_turns % 2 ? output_height : output_width;
	double height = quarter_turns % 2 ? output_width : output_height;
	struct vec2 scale = fit_scale(stage->fit, (struct vec2){ stage->width, stage->height },
	                              (struct vec2){ width, height });
	struct affine placement = {
		.x = { scale.x, 0, 0 },
		.y = { 0, scale.y, 0 },
		.origin = { floor((width - round(stage->width * scale.x)) / 2),
		            floor((height - round(stage->height * scale.y)) / 2), 1 },
	};

	for (int i = 0; i < quarter_turns; i++) {
		placement.x = turn_quarter(placement.x);
		placement.y = turn_quarter(placement.y);
		placement.origin = turn_quarter(placement.origin);
		placement.origin.x += i % 2 ? width : height;
	}
	return placement;
}

struct affine layout_on_screen(const struct stage *stage, const struct screen_shape *shape)
{
	struct affine placement =
		layout_place(stage, shape->square_width, shape->height, shape->quarter_turns);
	double stretch = (double)shape->width / shape->square_width;
	placement.x.x *= stretch;
	placement.y.x *= stretch;
	placement.origin.x = round(placement.origin.x * stretch);
	return placement;
}

static bool is_kind(const char *connector, const char *kind)
{
	return strncmp(connector, kind, strlen(kind)) == 0;
}

/* A panel on DSI, DPI or SPI may have one of these sizes with square pixels. */
static bool is_television(const char *connector, int width, int height)
{
	static const char *const analogue[] = { "Composite-", "SVIDEO-", "TV-", "DIN-" };
	static const char *const general[] = { "HDMI-", "VGA-", "DVI-", "DP-", "Component-" };
	for (size_t i = 0; i < LENGTH(analogue); i++)
		if (is_kind(connector, analogue[i]))
			return true;
	bool has_tv_mode = (width == 720 || width == 1440 || width == 2880) &&
	                   (height == 240 || height == 288 || height == 480 || height == 576);
	for (size_t i = 0; has_tv_mode && i < LENGTH(general); i++)
		if (is_kind(connector, general[i]))
			return true;
	return false;
}

int layout_square_width(const char *connector, int width, int height, double aspect)
{
	if (aspect == 0 && is_television(connector, width, height))
		aspect = 4.0 / 3;
	return aspect == 0 ? width : MAX((int)lround(height * aspect), 1);
}

static int common_divisor(int a, int b)
{
	while (b) {
		int rest = a % b;
		a = b;
		b = rest;
	}
	return abs(a);
}

/* Along one axis, where the canvas's pixels are `scale` wide and one starts at `origin`. */
static int plane_factor(double scale, double origin, int start, int length)
{
	if (scale != floor(scale) || origin != floor(origin))
		return 1;
	return common_divisor(common_divisor((int)scale, start - (int)origin), length);
}

struct scanout layout_scanout(const struct affine *placement, int width, int height,
                              struct box screen, struct plane_share share)
{
	struct box box = placement_cover(placement, width, height, screen);
	if (!share.borders || box.width <= 0 || box.height <= 0)
		box = screen;
	if (!share.scales)
		return (struct scanout){ box.width, box.height, box };
	struct vec3 scale = vec3_add(placement->x, placement->y), origin = placement->origin;
	return (struct scanout){ box.width / plane_factor(scale.x, origin.x, box.x, box.width),
		                 box.height / plane_factor(scale.y, origin.y, box.y, box.height),
		                 box };
}

static int even_factor(struct scanout scanout)
{
	return common_divisor(scanout.box.width / scanout.width,
	                      scanout.box.height / scanout.height);
}

struct scanout layout_join(struct scanout a, struct scanout b, struct box screen,
                           bool may_fall_short)
{
	int factor = common_divisor(common_divisor(even_factor(a), even_factor(b)),
	                            common_divisor(a.box.x - b.box.x, a.box.y - b.box.y));
	if (!may_fall_short)
		factor = common_divisor(common_divisor(factor, common_divisor(a.box.x, a.box.y)),
		                        common_divisor(screen.width, screen.height));
	int x = a.box.x % factor, y = a.box.y % factor;
	int width = (screen.width - x) / factor, height = (screen.height - y) / factor;
	return (struct scanout){ width, height, { x, y, width * factor, height * factor } };
}

struct affine layout_in_buffer(struct affine placement, struct scanout scanout)
{
	int across = scanout.box.width / scanout.width, down = scanout.box.height / scanout.height;
	placement.origin.x -= scanout.box.x;
	placement.origin.y -= scanout.box.y;
	struct vec3 *columns[] = { &placement.x, &placement.y, &placement.origin };
	for (size_t i = 0; i < LENGTH(columns); i++) {
		columns[i]->x /= across;
		columns[i]->y /= down;
	}
	return placement;
}

static bool only_scales(const struct affine *map)
{
	return map->x.x > 0 && map->y.y > 0 && map->x.y == 0 && map->y.x == 0 && map->x.z == 0 &&
	       map->y.z == 0 && map->origin.z == 1;
}

static struct box nearest_box(struct rect rect)
{
	double x = round(rect.x), y = round(rect.y);
	return box_from_rect((struct rect){ x, y, round(rect.x + rect.width) - x,
	                                    round(rect.y + rect.height) - y });
}

static bool is_whole(struct rect rect)
{
	return is_near_whole(rect.x) && is_near_whole(rect.y) && is_near_whole(rect.width) &&
	       is_near_whole(rect.height);
}

/* Whether each pixel of `from` becomes a block of whole ones. */
static bool is_multiple(struct rect to, struct rect from)
{
	return is_whole(to) && is_whole(from) && is_near_whole(to.width / from.width) &&
	       is_near_whole(to.height / from.height);
}

struct pixel_buffer *layout_direct(const struct draw_list *list, const struct affine *placement,
                                   struct box screen, bool has_nearest, struct output_state *state)
{
	const struct draw_view *view = draw_list_lone_frame(list);
	if (!view || list->screen_views.count)
		return NULL;
	const struct draw_quad *quad = draw_view_quad(list, view, 0);
	const struct image *image = quad->paint.image;
	if (!pixel_buffer_is_upright(image->buffer) || !only_scales(&quad->placement) ||
	    !only_scales(placement))
		return NULL;

	struct box all = { 0, 0, image->stored_width, image->stored_height };
	struct rect texels =
		rect_map(quad->paint.source, (struct rect){ 0, 0, image->width, image->height },
	                 rect_from_box(all));
	struct rect on_canvas = affine_bounds(&quad->placement, quad->shape);
	struct rect box = rect_intersect(
		affine_bounds(placement, rect_intersect(on_canvas, view->volume.area)),
		rect_from_box(screen));
	if (rect_is_empty(box))
		return NULL;
	struct rect source = rect_map(box, affine_bounds(placement, on_canvas), texels);
	state->box = nearest_box(box);
	state->source = nearest_box(source);
	if (box_area(state->box) == 0 || box_area(state->source) == 0 ||
	    !box_equal(box_intersect(state->source, all), state->source))
		return NULL;

	bool is_crisp = !quad->smooth ||
	                (on_canvas.width == texels.width && on_canvas.height == texels.height);
	state->is_smooth =
		!(is_crisp && is_multiple(on_canvas, texels) && is_multiple(box, source) &&
	          (has_nearest || box_area(state->box) == box_area(state->source)));
	/* The pixels of a canvas that is enlarged further are a part of its look. */
	bool may_be_smooth = quad->smooth && MAX(placement->x.x, placement->y.y) < 2;
	return !state->is_smooth || may_be_smooth ? image->buffer : NULL;
}
