uniform float amount;
uniform vec4 color;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	return vec4(mix(texel.rgb, color.rgb * cover, amount * color.a), texel.a);
}
