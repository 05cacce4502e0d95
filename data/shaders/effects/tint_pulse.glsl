uniform vec4 color;
uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	// Unlike a flash, it keeps the shading.
	float shade = min(0.3 * cover + dot(texel.rgb, vec3(0.299, 0.587, 0.114)), cover);
	float pulse = smoothstep(0.0, 0.5, abs(effect_phase - 0.5));
	return vec4(mix(texel.rgb, color.rgb * shade, pulse * amount * color.a), texel.a);
}
