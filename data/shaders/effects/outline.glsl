uniform float width;
uniform vec4 color;

// The most alpha at four places a quarter turn apart.
float around(vec2 uv, vec2 pixels)
{
	vec2 a = pixels * effect_pixel, b = vec2(-pixels.y, pixels.x) * effect_pixel;
	return max(max(source(uv + a).a, source(uv - a).a), max(source(uv + b).a, source(uv - b).a));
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
			near = max(near, around(uv, vec2(x, y)));
		}
	}
	// Only where the shape is thinner than nearby, so that glass is not filled in.
	vec4 texel = source(uv);
	return texel + vec4(color.rgb, 1.0) * color.a * max(near - texel.a, 0.0);
}
