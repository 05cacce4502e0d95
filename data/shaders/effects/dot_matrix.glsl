// Runs in the last pass, once for each output pixel; see present.frag. last_pass.c works out these.
uniform sampler2D halo; // the canvas, blurred, times `glow`
uniform sampler2D lamp; // how bright one dot is at each place; it repeats
uniform vec3 tint, unlit, glow;

#if PLASMA
#define LIGHT(color) dot((color).rgb, vec3(0.299, 0.587, 0.114))
#else
#define LIGHT(color) (color).rgb
#endif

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
	vec3 light = near * 0.16 + far * 0.045;
	return glow * LIGHT(light);
}
#else
vec3 look(vec2 place, vec2 uv)
{
	vec3 color = unlit + tint * LIGHT(texture2D(canvas, uv));
	return color * texture2D(lamp, place).a + texture2D(halo, uv).rgb;
}
#endif
