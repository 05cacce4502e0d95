uniform vec4 color;
uniform float amount, radius;

vec4 effect(vec2 uv)
{
	float out_to_corner = length(uv - 0.5) * sqrt(2.0);
	float shade = smoothstep(0.0, 1.0, (out_to_corner - radius) / max(1.0 - radius, 0.001));
	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	return vec4(mix(texel.rgb, color.rgb * cover, shade * amount * color.a), texel.a);
}
