uniform vec2 offset;
uniform vec4 color;

vec4 effect(vec2 uv)
{
	vec4 texel = ss_source_at(ss_place);
	float shadow = ss_source_at(ss_place - offset).a * color.a;
	return texel + vec4(color.rgb, 1.0) * shadow * (1.0 - texel.a);
}
