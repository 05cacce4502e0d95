uniform float size_, ss_per_size_;

vec4 effect(vec2 uv)
{
	vec2 block = size_ * effect_pixel;
	// The first nudge settles a texel whose middle lies between two blocks.
	vec2 start = floor(ss_place * ss_per_size_ + 1e-4) * block, end = start + block;
	// A block that the frame's edge cuts takes the middle of its part inside.
	vec2 nudge = 0.25 * ss_size.zw;
	end = vec2(start.x + nudge.x < 1.0 ? min(end.x, 1.0) : end.x,
	           start.y + nudge.y < 1.0 ? min(end.y, 1.0) : end.y);
	// One texel keeps the palette. This nudge settles a middle that falls between two.
	return source(0.5 * (start + end) + nudge);
}
