// Blurs across, then down: the shape in alpha, for the halo, and the highlights in colour.
uniform float radius, intensity, bloom;
uniform vec4 color;

vec4 light_at(vec2 place)
{
	vec4 texel = ss_source_at(place);
#if EFFECT_PASS == 0
	float peak = max(max(texel.r, texel.g), texel.b);
	texel = vec4(texel.rgb * peak * peak, max(peak, texel.a));
#endif
	return texel;
}

vec4 spread(vec2 along)
{
	vec4 sum = vec4(0.0);
	float total = 1.0, slope = 1.0 / (radius + 1.0);
	for (float i = 1.0; i < SS_LONG_LOOP; i++) {
		if (i >= radius + 1.0)
			break;
		float weight = 1.0 - i * slope;
		sum += (light_at(ss_place + along * i) + light_at(ss_place - along * i)) * weight;
		total += 2.0 * weight;
	}
	return (sum + light_at(ss_place)) / total;
}

vec4 effect(vec2 uv)
{
#if EFFECT_PASS == 0
	return spread(vec2(1.0, 0.0));
#else
	vec4 light = spread(vec2(0.0, 1.0));
	vec4 texel = effect_input(uv);
	// Half of the blur lies under the shape, so doubling it makes the rim solid.
	float halo = min(2.0 * intensity * light.a, 1.0) * color.a;
	texel += vec4(color.rgb, 1.0) * halo * (1.0 - texel.a) + vec4(light.rgb * bloom, 0.0);
	return min(texel, 1.0);
#endif
}
