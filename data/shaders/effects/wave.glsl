uniform float amplitude, ss_per_wavelength;
uniform bool vertical;

vec4 effect(vec2 uv)
{
	float along = vertical ? ss_place.x : ss_place.y;
	float turn = fract(along * ss_per_wavelength - effect_phase) - 0.5;
	// sin(2 pi turn), to within 0.0003, in fewer steps than a GPU's own.
	float square = turn * turn;
	float sine = turn * (6.27863 + square * (-41.0936 + square * (77.9293 - square * 56.0841)));
	float sway = amplitude * sine;
	return ss_source_at(ss_place + (vertical ? vec2(0.0, sway) : vec2(sway, 0.0)));
}
