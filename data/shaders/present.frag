// The last pass: finds the colour of an output pixel, and rounds it to those of the format.
// With OUTPUT_EFFECT, an effect's file follows. It has the names below that lack ss_, which mean
// what they do in effect.frag, but its uv is that of an output pixel and snaps to no texel.
uniform sampler2D ss_canvas;
uniform vec3 ss_levels; // the highest value of each channel
uniform vec3 ss_widen;  // floor(value * ss_widen) repeats a channel's bits to fill a byte

uniform vec2 size;         // of the canvas
uniform vec2 effect_scale; // output pixels for each canvas pixel, along the canvas's axes

varying vec2 v_texcoord;

// The canvas, scaled. Its edges go on outside it.
vec4 source(vec2 uv)
{
#if defined(FRACTIONAL_SCALE) || defined(OUTPUT_EFFECT)
	// Blend only across the one output pixel where two canvas pixels meet.
	vec2 edge = floor(uv * size + 0.5);
	uv = (edge + clamp((uv * size - edge) * max(effect_scale, 1.0), -0.5, 0.5)) / size;
#endif
	return texture2D(ss_canvas, uv);
}

#ifdef OUTPUT_EFFECT
vec4 effect(vec2 uv);
#endif

vec3 ss_output_color()
{
#ifdef OUTPUT_EFFECT
	return clamp(effect(v_texcoord).rgb, 0.0, 1.0);
#else
	return source(v_texcoord).rgb;
#endif
}

vec3 ss_quantise(vec3 color)
{
	// Whole bytes first, as some GPUs fetch at half precision.
	vec3 bytes = floor(color * 255.0 + 0.5);
	vec3 value = floor(bytes * ss_levels / 255.0 + 0.5);
	return floor(value * ss_widen) / 255.0;
}

void main()
{
	gl_FragColor = vec4(ss_quantise(ss_output_color()), 1.0);
}
