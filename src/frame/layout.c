#include "frame/layout.h"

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
