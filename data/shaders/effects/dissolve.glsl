uniform float progress, ss_per_size_, edge;
uniform vec4 color;

#define NOISE_SIZE 64.0

float ease(float share)
{
	return share * share * (3.0 - 2.0 * share);
}

// When a place burns: from just over 0 to just under 1, in roughly equal shares.
float turn_of(vec2 at)
{
	vec2 cell = floor(at), within = at - cell;
	// The sampler blends the cell's four corners.
	vec2 eased = cell + vec2(ease(within.x), ease(within.y)) + 0.5;
	return 0.0005 + 0.999 * ease(texture2D(ss_noise, eased * (1.0 / NOISE_SIZE)).a);
}

vec4 effect(vec2 uv)
{
	// A slanted lattice leaves no rows and columns of holes.
	vec2 at = mat2(0.8, 0.6, -0.6, 0.8) * (floor(ss_place) + 0.5) * ss_per_size_;
	float burnt = progress * (1.0 + edge) - turn_of(at);
	vec4 texel = source(uv);

	// The ember is hottest beside the hole.
	float heat = step(0.5 * edge, burnt);
	vec3 ember = min(color.rgb + (0.5 * color.rgb + 0.25) * heat, 1.0);
	float cover = SS_COVER(texel);
	texel.rgb += (ember * cover - texel.rgb) * (burnt > 0.0 ? color.a : 0.0);
	return texel * step(burnt, edge);
}
