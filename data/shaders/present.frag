// The last pass: scales the canvas and rounds its colours to those of the format.
uniform sampler2D picture;
uniform vec2 canvas_size;
uniform vec2 scale;  // output pixels for each canvas pixel, at least 1
uniform vec3 levels; // the highest value of each channel
uniform vec3 widen;  // floor(value * widen) repeats a channel's bits to fill a byte

varying vec2 v_texcoord;

void main()
{
	vec2 at = v_texcoord;
#ifdef FRACTIONAL_SCALE
	// Blend only across the one output pixel where two canvas pixels meet.
	vec2 edge = floor(at * canvas_size + 0.5);
	at = (edge + clamp((at * canvas_size - edge) * scale, -0.5, 0.5)) / canvas_size;
#endif
	// Whole bytes first, as some GPUs fetch at half precision.
	vec3 bytes = floor(texture2D(picture, at).rgb * 255.0 + 0.5);
	vec3 value = floor(bytes * levels / 255.0 + 0.5);
	gl_FragColor = vec4(floor(value * widen) / 255.0, 1.0);
}
