uniform float amount, spacing, ss_per_spacing, width;

vec4 effect(vec2 uv)
{
	float within = fract(ss_place.y * ss_per_spacing - effect_phase) * spacing;
	vec4 texel = source(uv);
	return vec4(texel.rgb * (within > spacing - width ? 1.0 - amount : 1.0), texel.a);
}
