uniform vec4 color;
uniform float amount, amplitude;

vec4 effect(vec2 uv)
{
	// A bright bar rolls down the picture, and drags the rows under it sideways.
	float bar = smoothstep(0.75, 1.0, fract(uv.y - effect_phase + 0.5));
	float odd = step(0.5, fract(0.5 * ss_place.y));
	float drag = float(int(amplitude * bar * amount + 0.5));
	vec4 texel = ss_source_at(ss_place - vec2(drag, 0.0));

	float cover = SS_COVER(texel);
	float luma = dot(texel.rgb, vec3(0.299, 0.587, 0.114));
	float flicker = 0.9 + 0.2 * abs(SS_FRACT(effect_phase * 11.0) - 0.5);
	vec3 light = color.rgb * (0.12 * cover + luma) + 0.45 * luma * luma + 0.25 * bar * cover;
	vec4 ghost = vec4(light, 0.6 * texel.a) * (1.0 - 0.45 * odd) * flicker * color.a;
	return min(mix(texel, ghost, amount), 1.0);
}
