// Across, then down, with a bell that ends at the radius.
uniform float radius;

vec4 effect(vec2 uv)
{
	vec2 along = EFFECT_PASS == 0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
	vec4 sum = vec4(0.0);
	float total = 1.0, slope = 1.0 / (radius + 1.0);
	for (float i = 1.0; i < SS_LONG_LOOP; i++) {
		if (i >= radius + 1.0)
			break;
		float ramp = 1.0 - i * slope, weight = ramp * ramp * (3.0 - 2.0 * ramp);
		vec2 away = along * i;
		sum += (ss_source_at(ss_place + away) + ss_source_at(ss_place - away)) * weight;
		total += 2.0 * weight;
	}
	// vc4 runs two threads only if the last fetch is outside the loop.
	return (sum + ss_source_at(ss_place)) / total;
}
