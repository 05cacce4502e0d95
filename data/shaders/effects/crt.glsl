// Runs in the last pass, once for each output pixel; see present.frag.
uniform float scanlines, mask, curvature;

vec2 bulge(vec2 uv)
{
	vec2 from_centre = uv - 0.5;
	return uv + from_centre * from_centre.yx * from_centre.yx * 0.6 * curvature;
}

// A line needs two output pixels, so on a canvas that is scaled less it spans several rows.
float beam(float row)
{
	float rows = ceil(1.99 / effect_scale.y);
	// Darkest on a line's last output pixel. A pure cosine beats least at fractional scales.
	float within = fract((row + 0.5 / effect_scale.y) / rows);
	return 1.0 + 0.6 * scanlines * cos(6.2831853 * (within - 0.5));
}

// Red, green and blue stripes, one output pixel each.
vec3 grille(float column)
{
	vec3 lit = step(fract((floor(column) + vec3(0.5, 2.5, 1.5)) / 3.0), vec3(1.0 / 3.0));
	return 1.0 + mask * (1.2 * lit - 0.4);
}

// The beam and the grille each average 1, so only what would pass white is lost.
vec4 effect(vec2 uv)
{
	vec2 output_size = size * effect_scale, bent = bulge(uv);
	vec2 inside = clamp((0.5 - abs(bent - 0.5)) * output_size + 0.5, 0.0, 1.0);
	vec3 color = source(bent).rgb * beam(bent.y * size.y) * grille(uv.x * output_size.x);
	return vec4(color * inside.x * inside.y, 1.0);
}
