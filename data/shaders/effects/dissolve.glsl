uniform float progress, size_, edge;
uniform vec4 color;

#define PRIME 509.0

// Whole numbers below 2^24 all the way, so that every GPU burns the same holes.
vec4 scramble(vec4 n)
{
	return mod(n * (n * 11.0 + 173.0) + 59.0, PRIME);
}

// From 0 to 1, for the four corners of a cell.
vec4 corners(vec2 cell)
{
	cell = mod(cell, PRIME);
	vec4 n = scramble(cell.x + vec4(0.0, 1.0, 0.0, 1.0));
	n = scramble(scramble(n + cell.y + vec4(0.0, 0.0, 1.0, 1.0)));
	return fract((n + 0.5) / PRIME);
}

// When a place burns: from 0 to just under 1, in roughly equal shares.
float turn_of(vec2 at)
{
	vec4 heights = corners(floor(at));
	vec2 within = smoothstep(0.0, 1.0, fract(at));
	vec2 sides = mix(heights.xy, heights.zw, within.y);
	return 0.999 * smoothstep(0.0, 1.0, mix(sides.x, sides.y, within.x));
}

vec4 effect(vec2 uv)
{
	// A slanted lattice leaves no rows and columns of holes.
	vec2 at = mat2(0.8, 0.6, -0.6, 0.8) * (floor(uv / effect_pixel) + 0.5) / size_;
	float burnt = progress * (1.0 + edge) - turn_of(at);
	vec4 texel = source(uv);
	if (burnt <= 0.0)
		return texel;
	if (burnt > edge)
		return vec4(0.0);

	// The ember is hottest beside the hole.
	vec3 ember = burnt > 0.5 * edge ? min(color.rgb * 1.5 + 0.25, 1.0) : color.rgb;
	float cover = max(max(texel.r, texel.g), max(texel.b, texel.a));
	return vec4(mix(texel.rgb, ember * cover, color.a), texel.a);
}
