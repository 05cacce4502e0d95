uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 color = source(uv);
	return vec4(mix(color.rgb, color.a - color.rgb, amount), color.a);
}
