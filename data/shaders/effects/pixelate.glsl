uniform float size_, ss_per_size_;

vec4 effect(vec2 uv)
{
	// This nudge settles a texel whose middle lies between two blocks.
	vec2 start = floor(ss_place * ss_per_size_ + 1e-4) * size_, end = start + size_;
	// A block that the frame's edge cuts takes the middle of its part inside.
	vec2 edge = size * ss_chain.y;
	end = vec2(start.x < edge.x - 1e-2 ? min(end.x, edge.x) : end.x,
	           start.y < edge.y - 1e-2 ? min(end.y, edge.y) : end.y);
	// One texel keeps the palette.
	return ss_source_at(0.5 * (start + end));
}
