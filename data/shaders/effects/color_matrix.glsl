uniform float matrix[20];

#define ROW(i) (dot(vec4(matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]), color) + matrix[i + 4])

vec4 effect(vec2 uv)
{
	vec4 color = source(uv);
	color.rgb /= max(color.a, 1.0 / 255.0);
	color = clamp(vec4(ROW(0), ROW(5), ROW(10), ROW(15)), 0.0, 1.0);
	return vec4(color.rgb * color.a, color.a);
}
