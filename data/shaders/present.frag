// The last pass: finds the colour of an output pixel, and rounds it to those of the format.
// With OUTPUT_EFFECT, an effect's file follows. It has the names below that lack ss_, which mean
// what they do in effect.frag, but its uv is that of an output pixel and snaps to no texel.
//
// INDEXED rounds to a palette, DITHER dithers, and PACKED makes four 8-bit pixels for each texel.
uniform sampler2D ss_canvas;
uniform vec2 ss_origin, ss_across, ss_down; // place output pixels on the canvas

uniform vec2 size;         // of the canvas
uniform vec2 effect_scale; // output pixels for each canvas pixel, along the canvas's axes

varying vec2 v_texcoord; // in texels of the whole output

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

// Rounding starts from whole bytes, as some GPUs fetch at half precision.
vec3 ss_output_bytes(vec2 uv)
{
#ifdef OUTPUT_EFFECT
	return floor(clamp(effect(uv).rgb, 0.0, 1.0) * 255.0 + 0.5);
#else
	return floor(source(uv).rgb * 255.0 + 0.5);
#endif
}

// The 4x4 Bayer matrix, from 1/32 to 31/32. Its cells are canvas pixels, unless those are smaller
// than the output's. The nudge settles an output pixel whose centre lies on an edge.
float ss_threshold(vec2 place)
{
	vec2 cell = floor(place * min(effect_scale, 1.0) + 1.0 / 256.0);
	vec4 digits = floor(vec4(cell, 0.5 * cell));
	vec2 quarters = fract(0.5 * digits.xz + 1.5 * fract(0.5 * digits.yw));
	return quarters.x + quarters.y / 4.0 + 1.0 / 32.0;
}

// ss_quantise gives the bytes of the colour that shows, and then its 8-bit pixel if it has one.
#ifdef INDEXED
uniform sampler2D ss_table; // see table_cache.h
uniform vec3 ss_step;       // between the bytes that the target can hold

vec4 ss_nearest(vec3 bytes)
{
	vec3 cell = floor(clamp(bytes, 0.0, 255.0) / 4.0);
	vec2 texel = vec2(cell.r + 512.0 * fract(cell.g / 8.0), floor(cell.g / 8.0) + 8.0 * cell.b);
	return floor(texture2D(ss_table, (texel + 0.5) / 512.0) * 255.0 + 0.5);
}

vec4 ss_quantise(vec3 bytes, vec2 place)
{
	vec4 first = ss_nearest(bytes);
#ifdef DITHER
	// Mix it with the entry on the colour's other side, found by going on the same way. The short
	// probe never overshoots evenly spaced entries, and the long one finds a share of 1/16.
	vec3 error = bytes - first.rgb;
	vec4 near = ss_nearest(first.rgb + 2.75 * error), far = ss_nearest(first.rgb + 8.0 * error);
	vec4 second = near.a != first.a ? near : far;
	vec3 span = second.rgb - first.rgb;
	// The lighter of the two takes the same cells whichever is nearer, so ramps have no seam.
	float threshold = ss_threshold(place);
	if (dot(span, vec3(77.0, 150.0, 29.0)) < 0.0)
		threshold = 1.0 - threshold;
	if (dot(error, span) > threshold * dot(span, span))
		return second;
#endif
	return first;
}
#else
uniform vec3 ss_levels; // the highest value of each channel
uniform vec3 ss_widen;  // floor(value * ss_widen) repeats a channel's bits to fill a byte

vec4 ss_quantise(vec3 bytes, vec2 place)
{
	vec3 value = floor(bytes * ss_levels / 255.0 + 0.5);
#ifdef DITHER
	// Between the levels as they show, so that those come out as they are.
	value -= step(bytes + 0.5, floor(value * ss_widen));
	vec3 low = floor(value * ss_widen), high = floor((value + 1.0) * ss_widen);
	value += step(mix(low, high, ss_threshold(place)), bytes);
#endif
	return vec4(floor(value * ss_widen), dot(value, vec3(32.0, 4.0, 1.0)));
}
#endif

vec4 ss_pixel(vec2 pixel)
{
	vec2 place = ss_origin + pixel.x * ss_across + pixel.y * ss_down;
	return ss_quantise(ss_output_bytes(place / size), place);
}

#ifdef PACKED
uniform vec2 ss_columns; // the first and last that the canvas covers
uniform float ss_border; // the pixel of the others

void main()
{
	vec4 x = 4.0 * floor(v_texcoord.x) + vec4(0.0, 1.0, 2.0, 3.0);
	float y = floor(v_texcoord.y);
	vec4 pixels = vec4(ss_pixel(vec2(x[0], y)).a, ss_pixel(vec2(x[1], y)).a,
	                   ss_pixel(vec2(x[2], y)).a, ss_pixel(vec2(x[3], y)).a);
	vec4 covered = step(ss_columns.x, x) * step(x, ss_columns.yyyy);
	gl_FragColor = mix(vec4(ss_border), pixels, covered) / 255.0;
}
#else
void main()
{
	vec3 bytes = ss_pixel(floor(v_texcoord)).rgb;
#ifdef INDEXED
	// GL would round to a narrow target, where the frames of a transition are truncated.
	gl_FragColor = vec4(floor(bytes / ss_step) / floor(255.0 / ss_step), 1.0);
#else
	gl_FragColor = vec4(bytes / 255.0, 1.0);
#endif
}
#endif
