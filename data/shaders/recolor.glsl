// Colours an indexed picture. The source holds four indices a texel, and the input is the palette.
// Eight ranges cycle: an entry from `firsts` up to `ends` shows the one `shifts` further round.
uniform vec4 firsts[2], ends[2], shifts[2];

float index_at(vec2 uv)
{
	vec4 place = floor(ss_source * vec4(4.0, 1.0, 4.0, 1.0) + 0.5);
	vec2 pixel = place.xy + max(min(floor(uv * place.zw), place.zw - 1.0), 0.0);
	float column = floor(pixel.x * 0.25);
	vec4 four = texture2D(ss_source_texture, (vec2(column, pixel.y) + 0.5) * ss_texel_sizes.xy);
	vec4 wanted = vec4(equal(vec4(pixel.x - 4.0 * column), vec4(0.0, 1.0, 2.0, 3.0)));
	return floor(dot(four, wanted) * 255.0 + 0.5);
}

// Ranges do not overlap, so at most one of them adds to the sum.
float offset_of(float index, vec4 first, vec4 end, vec4 shift)
{
	vec4 at = vec4(index + 0.5);
	vec4 inside = step(first, at) * step(at, end);
	return dot(inside, shift - step(end, at + shift) * (end - first));
}

vec4 entry(float index)
{
	return effect_input(vec2((index + 0.5) / 256.0, 0.5));
}

vec4 effect(vec2 uv)
{
	float index = index_at(uv);
	float shown = index + offset_of(index, firsts[0], ends[0], shifts[0]) +
	              offset_of(index, firsts[1], ends[1], shifts[1]);
	return vec4(entry(shown).rgb, 1.0) * entry(index).a;
}
