// Turns the colours of a palette, which is a row of straight ones. Each entry keeps its alpha.
// Eight ranges cycle: an entry from `firsts` up to `ends` shows the one `shifts` further round.
uniform vec4 firsts[2], ends[2], shifts[2];

// Ranges do not overlap, so at most one of them adds to the sum.
float offset_of(vec4 first, vec4 end, vec4 shift)
{
	vec4 at = ss_place.xxxx;
	vec4 inside = step(first, at) * step(at, end);
	return dot(inside, shift - step(end, at + shift) * (end - first));
}

vec4 effect(vec2 uv)
{
	float offset = offset_of(firsts[0], ends[0], shifts[0]) +
	               offset_of(firsts[1], ends[1], shifts[1]);
	return vec4(ss_source_at(ss_place + vec2(offset, 0.0)).rgb, ss_source_at(ss_place).a);
}
