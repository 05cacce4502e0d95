uniform vec2 offset;

vec4 effect(vec2 uv)
{
	vec4 red = ss_source_at(ss_place - offset), blue = ss_source_at(ss_place + offset);
	vec4 green = ss_source_at(ss_place);
	// A fringe hides only a third of what is behind it, so it reads as light and not as ink.
	return vec4(red.r, green.g, blue.b, (red.a + green.a + blue.a) / 3.0);
}
