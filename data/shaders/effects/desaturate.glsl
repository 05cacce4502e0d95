uniform float amount;

vec4 effect(vec2 uv)
{
	vec4 texel = source(uv);
	float luma = dot(texel.rgb, vec3(0.299, 0.587, 0.114));
	return vec4(mix(texel.rgb, vec3(luma), amount), texel.a);
}
