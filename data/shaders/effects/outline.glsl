uniform float width;
uniform vec4 color;

// The most alpha at four places a quarter turn apart.
float around(vec2 a)
{
	vec2 b = vec2(-a.y, a.x);
	return max(max(ss_source_at(ss_place + a).a, ss_source_at(ss_place - a).a),
	           max(ss_source_at(ss_place + b).a, ss_source_at(ss_place - b).a));
}

vec4 effect(vec2 uv)
{
	// A disc as a pixel artist draws it. At width 1 that is a cross, and five fetches.
	float limit = width * (width + 0.5) + 0.01;
	float near = 0.0;
	for (float x = 1.0; x < SS_LONG_LOOP; x++) {
		if (x * x > limit)
			break;
		for (float y = 0.0; y < SS_LONG_LOOP; y++) {
			if (x * x + y * y > limit)
				break;
			near = max(near, around(vec2(x, y)));
		}
	}
	// Only where the shape is thinner than nearby, so that glass is not filled in.
	vec4 texel = ss_source_at(ss_place);
	return texel + vec4(color.rgb, 1.0) * color.a * max(near - texel.a, 0.0);
}
