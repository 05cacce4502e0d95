uniform float matrix[20];

#define WEIGHTS(i) vec4(matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3])
#define ROW(i) (dot(WEIGHTS(i), color) + matrix[i + 4])

vec4 effect(vec2 uv)
{
	// Added light has more colour than alpha. It goes through as paint, and comes out as light.
	vec4 texel = ss_source_at(ss_place);
	float cover = SS_COVER(texel);
	float scale = 1.0 / max(cover, 1.0 / 255.0);
	float light = (cover - texel.a) * scale;
	vec4 color = vec4(texel.rgb * scale, cover);
	color = clamp(vec4(ROW(0), ROW(5), ROW(10), ROW(15)), 0.0, 1.0);
	return vec4(color.rgb, 1.0 - light) * color.a;
}
