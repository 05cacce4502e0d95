uniform float amount, spacing, width;

vec4 effect(vec2 uv)
{
	float within = fract(uv.y / (effect_pixel.y * spacing) - effect_phase) * spacing;
	vec4 texel = source(uv);
	return vec4(texel.rgb * (within > spacing - width ? 1.0 - amount : 1.0), texel.a);
}
