uniform float amplitude, wavelength;
uniform bool vertical;

vec4 effect(vec2 uv)
{
	vec2 sway = vertical ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
	// Small angles only: a GPU's sine is poor far from 0.
	float turn = fract(dot(uv / effect_pixel, sway.yx) / wavelength - effect_phase);
	return source(uv + sway * effect_pixel * amplitude * sin(6.2831853 * (turn - 0.5)));
}
