uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	float luma = dot(texel.rgb, vec3(0.299, 0.587, 0.114));
	// Brownest in the middle tones, so that black stays black and white turns to cream.
	float middle = luma * (1.0 - luma / max(cover, 1.0 / 255.0));
	vec3 toned = luma * vec3(1.0, 0.96, 0.86) + middle * vec3(0.55, 0.05, -0.35);
	return vec4(mix(texel.rgb, toned, amount), texel.a);
}
