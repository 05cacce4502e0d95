// Runs in the last pass, once for each output pixel; see present.frag. last_pass.c works out these.
uniform sampler2D halo; // the canvas, blurred
uniform vec2 dot_edge;  // a dot's cover at its centre, and its fall with the distance squared
uniform float dome;     // how its brightness falls, likewise
uniform vec3 tint, unlit, glow;

#if HALO
// First, at the canvas's size. Each fetch is the mean of four pixels.
vec3 look(vec2 place, vec2 uv)
{
	vec3 near = vec3(0.0), far = vec3(0.0);
	vec2 offset = vec2(0.5, 0.5), reach = vec2(1.5, 0.5);
	for (int i = 0; i < 4; i++) {
		near += texture2D(canvas, uv + offset * texel).rgb;
		far += texture2D(canvas, uv + reach * texel).rgb;
		far += texture2D(canvas, uv + reach.yx * texel).rgb;
		offset = vec2(-offset.y, offset.x);
		reach = vec2(-reach.y, reach.x);
	}
	return near * 0.16 + far * 0.045;
}
#else
#if PLASMA
#define LIGHT(color) dot((color).rgb, vec3(0.299, 0.587, 0.114))
#else
#define LIGHT(color) (color).rgb
#endif

vec3 look(vec2 place, vec2 uv)
{
	vec2 from_centre = place - WHOLE2(place) - 0.5;
	float square = dot(from_centre, from_centre);
	float cover = clamp(dot_edge.x - dot_edge.y * square, 0.0, 1.0);
	vec3 lamp = (unlit + tint * LIGHT(texture2D(canvas, uv))) * (cover - cover * dome * square);
	return lamp + glow * LIGHT(texture2D(halo, uv));
}
#endif
