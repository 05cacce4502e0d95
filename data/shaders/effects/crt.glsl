// Runs in the last pass, once for each output pixel; see present.frag. last_pass.c works out these.
uniform vec2 beam_turns;   // lines for each row of the canvas, and at its top
uniform float beam_depth;  // how far a line's brightness swings each way
uniform float stripe_turns; // sets of stripes for each column of the canvas
uniform vec2 stripe_gains; // of a stripe's own colour, and of the other two
uniform float bulge;
uniform vec2 scale;

// A pure cosine beats least at fractional scales. This polynomial is within 0.002 of one.
float beam(float row)
{
	float turns = row * beam_turns.x + beam_turns.y;
	float from_middle = turns - float(int(turns)) - 0.5, square = from_middle * from_middle;
	float cosine = 0.99860 + square * (-19.5551 + square * (61.1077 - square * 59.5792));
	return 1.0 + beam_depth * cosine;
}

// Red, green and blue stripes, one output pixel each.
vec3 grille(float column)
{
	float turns = column * stripe_turns;
	float within = turns - float(int(turns));
	float red = within < 1.0 / 3.0 ? stripe_gains.x : stripe_gains.y;
	float blue = within < 2.0 / 3.0 ? stripe_gains.y : stripe_gains.x;
	return vec3(red, 3.0 - red - blue, blue);
}

// The beam and the grille each average 1, so only what would pass white is lost.
vec3 look(vec2 place, vec2 uv)
{
	vec3 gain = grille(place.x);
#if CURVED
	vec2 from_centre = uv - 0.5;
	place += from_centre.yx * size * (from_centre.x * from_centre.y * bulge);
	vec2 inside = clamp(min(place, size - place) * scale + 0.5, 0.0, 1.0);
	gain *= inside.x * inside.y;
#endif
	return source(place, uv).rgb * gain * beam(place.y);
}
