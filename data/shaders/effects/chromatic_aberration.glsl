uniform vec2 offset;

vec4 effect(vec2 uv)
{
	vec2 shift = offset * effect_pixel;
	vec4 red = source(uv - shift), green = source(uv), blue = source(uv + shift);
	// A fringe hides only a third of what is behind it, so it reads as light and not as ink.
	return vec4(red.r, green.g, blue.b, (red.a + green.a + blue.a) / 3.0);
}
