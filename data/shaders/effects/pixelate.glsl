uniform float size_;

vec4 effect(vec2 uv)
{
	vec2 block = size_ * effect_pixel;
	vec2 start = floor(uv / block) * block;
	// A block that the frame's edge cuts takes the middle of its part inside.
	vec2 end = mix(min(start + block, 1.0), start + block, step(1.0 - 0.25 / size, start));
	// One texel keeps the palette. The nudge settles a middle that falls between two.
	return source(0.5 * (start + end) + 0.25 / size);
}
