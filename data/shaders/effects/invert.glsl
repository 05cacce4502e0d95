uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	return vec4(mix(texel.rgb, cover - texel.rgb, amount), texel.a);
}
