uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float cover = max(max(texel.r, texel.g), max(texel.b, texel.a)); // added light has no alpha
	return vec4(mix(texel.rgb, cover - texel.rgb, amount), texel.a);
}
