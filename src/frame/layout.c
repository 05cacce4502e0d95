#include "frame/layout.h"

static struct vec2 fit_scale(const struct stage *stage, double width, double height)
{
	struct vec2 stretch = { width / stage->width, height / stage->height };
	if (stage->fit == FIT_STRETCH)
		return stretch;
	double scale =
		stage->fit == FIT_COVER ? MAX(stretch.x, stretch.y) : MIN(stretch.x, stretch.y);
	if (stage->fit == FIT_INTEGER && scale > 1)
		scale = floor(scale);
	return (struct vec2){ scale, scale };
}

static struct vec3 turn_quarter(struct vec3 v)
{
	return (struct vec3){ -v.y, v.x, v.z };
}

struct affine layout_place(const struct stage *stage, int output_width, int output_height,
                           int quarter_turns)
{
	double width = quarter_turns % 2 ? output_height : output_width;
	double height = quarter_turns % 2 ? output_width : output_height;
	struct vec2 scale = fit_scale(stage, width, height);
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
