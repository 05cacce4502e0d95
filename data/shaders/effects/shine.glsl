uniform vec4 color;
uniform float amount, width, slant, progress, pause;

vec4 effect(vec2 uv)
{
	vec2 pixels = size * ss_chain.y;
	vec2 at = ss_place - 0.5 * pixels;
	// From clear of one corner to clear of the other, and further by the pause.
	float travel = (pixels.x + abs(slant) * pixels.y + 2.0 * width + 1.0) / (1.0 - pause);
	float ahead = at.x + slant * at.y - (SS_FRACT(progress + effect_phase) - 0.5) * travel;
	// A broad stripe, and a thin one that trails it.
	float lit = min(abs(ahead) - 0.375 * width, abs(ahead + 0.875 * width)) <= 0.125 * width
	                    ? amount * color.a : 0.0;

	vec4 texel = source(uv);
	float cover = SS_COVER(texel);
	return vec4(texel.rgb + (cover - texel.rgb) * color.rgb * lit, texel.a);
}
