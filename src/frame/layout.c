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
	for (size_t i = 0; i < LENGTH(general); i++)
		if (is_kind(connector, general[i]))
			return has_tv_mode;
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
