// Across, then down, with a bell that ends at the radius.
uniform float radius;

vec4 effect(vec2 uv)
{
	vec2 along = effect_pixel * (EFFECT_PASS == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0));
	vec4 sum = source(uv);
	float total = 1.0;
	for (float i = 1.0; i <= 32.0; i++) {
		if (i >= radius + 1.0)
			break;
		float weight = smoothstep(0.0, 1.0, 1.0 - i / (radius + 1.0));
		sum += (source(uv + along * i) + source(uv - along * i)) * weight;
		total += 2.0 * weight;
	}
	return sum / total;
}
