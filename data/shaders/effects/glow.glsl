// Blurs across, then down: the shape in alpha, for the halo, and the highlights in colour.
uniform float radius, intensity, bloom;
uniform vec4 color;

vec4 light_at(vec2 uv)
{
	vec4 texel = source(uv);
#if EFFECT_PASS == 0
	float peak = max(max(texel.r, texel.g), texel.b);
	texel = vec4(texel.rgb * peak * peak, max(peak, texel.a));
#endif
	return texel;
}

vec4 spread(vec2 uv, vec2 along)
{
	vec4 sum = vec4(0.0);
	float total = 1.0, slope = 1.0 / (radius + 1.0);
	for (float i = 1.0; i < SS_LONG_LOOP; i++) {
		if (i >= radius + 1.0)
			break;
		float weight = 1.0 - i * slope;
		sum += (light_at(uv + along * i) + light_at(uv - along * i)) * weight;
		total += 2.0 * weight;
	}
	return (sum + light_at(uv)) / total;
}

vec4 effect(vec2 uv)
{
#if EFFECT_PASS == 0
	return spread(uv, vec2(effect_pixel.x, 0.0));
#else
	vec4 light = spread(uv, vec2(0.0, effect_pixel.y));
	vec4 texel = effect_input(uv);
	// Half of the blur lies under the shape, so doubling it makes the rim solid.
	float halo = min(2.0 * intensity * light.a, 1.0) * color.a;
	texel += vec4(color.rgb, 1.0) * halo * (1.0 - texel.a) + vec4(light.rgb * bloom, 0.0);
	return min(texel, 1.0);
#endif
}
