// The last pass: finds the colour of a pixel of the buffer, and rounds it to the viewer's format.
// With none of these it is a bare copy.
//
// ROUND   rounds to FORMAT_*, and DITHER does so by a pattern.
// PACKED  makes four 8-bit pixels for each texel.
// BLEND   is for a scale that is not whole.
// LOOK    runs the output effect that follows: crt.glsl, which CURVED lets bend the picture, or
//         dot_matrix.glsl, whose DOTS may be PLASMA, and which first blurs for its HALO.
uniform sampler2D canvas;
uniform vec2 origin, across, down; // place the middles of the buffer's pixels on the canvas
uniform vec2 size, texel;          // of the canvas, and the reciprocal
uniform vec2 sharpness;            // the scale, or 1 if that is more

// The canvas's uv. With PACKED, BLEND or LOOK, the target's texel; but unpacked DOTS get `place`.
varying vec2 v_texcoord;

// floor() takes vc4 twice as long. These are for numbers that are not negative.
#define WHOLE2(x) vec2(ivec2(x))
#define WHOLE3(x) vec3(ivec3(x))

// `place` is in the canvas's pixels, and `uv` is the same from 0 to 1.
vec4 source(vec2 place, vec2 uv)
{
#if BLEND
	// Only across the one pixel where two of the canvas's meet.
	vec2 edge = WHOLE2(place + 0.5);
	uv = (edge + clamp((place - edge) * sharpness, -0.5, 0.5)) * texel;
#endif
	return texture2D(canvas, uv);
}

vec3 look(vec2 place, vec2 uv);

uniform sampler2D table;      // of table_cache.h with a palette, and else the levels of dither.h
uniform sampler2D thresholds; // see dither.h
uniform vec2 patterns;        // how often they repeat over the canvas

// The nudge settles a pixel whose centre lies on an edge.
float threshold_at(vec2 uv)
{
	return texture2D(thresholds, uv * patterns + 1.0 / 1024.0).a;
}

// round_color gives what to write. Where the buffers have 8 bits a pixel, that is in alpha.
#if !ROUND
#define round_color(color, uv) (color)
#elif defined(FORMAT_INDEXED8)
vec4 nearest(vec3 bytes)
{
	vec3 cell = WHOLE3(clamp(bytes, 0.0, 255.0) * 0.25);
	float band = float(int(cell.g * 0.125));
	vec2 at = vec2(cell.r + 64.0 * cell.g - 512.0 * band, band + 8.0 * cell.b);
	return texture2D(table, (at + 0.5) * (1.0 / 512.0));
}

vec4 round_color(vec4 color, vec2 uv)
{
	vec3 bytes = WHOLE3(color.rgb * 255.0 + 0.5);
	vec4 entry = nearest(bytes);
#if DITHER
	// Mix it with the entry on the colour's other side, found by going on the same way. The
	// short probe never overshoots evenly spaced entries, and the long one finds 1/16 of a mix.
	vec3 first = WHOLE3(entry.rgb * 255.0 + 0.5), error = bytes - first;
	vec4 near = nearest(first + 2.75 * error), far = nearest(first + 8.0 * error);
	vec4 other = near.a != entry.a ? near : far;
	vec3 span = WHOLE3(other.rgb * 255.0 + 0.5) - first;
	// The lighter of the two takes the same cells whichever is nearer, so ramps have no seam.
	float threshold = float(int(threshold_at(uv) * 255.0 + 0.5)) * (1.0 / 256.0);
	if (dot(span, vec3(77.0, 150.0, 29.0)) < 0.0)
		threshold = 1.0 - threshold;
	if (dot(error, span) > threshold * dot(span, span))
		entry = other;
#endif
#if SCANOUT_BITS == 8
	return entry;
#elif SCANOUT_BITS == 16
	// GL may round to a narrow target, where the frames of a transition are truncated.
	const vec3 STEP = vec3(8.0, 4.0, 8.0);
	return vec4(WHOLE3((entry.rgb * 255.0 + 0.5) / STEP) / floor(255.0 / STEP), 1.0);
#else
	return vec4(entry.rgb, 1.0);
#endif
}
#elif DITHER
vec4 round_color(vec4 color, vec2 uv)
{
	float row = threshold_at(uv);
	vec3 levels = vec3(texture2D(table, vec2(color.r, row)).r,
	                   texture2D(table, vec2(color.g, row)).g,
	                   texture2D(table, vec2(color.b, row)).b);
	return vec4(levels, SCANOUT_BITS == 8 ? levels.r + levels.g + levels.b : 1.0);
}
#else
vec4 round_color(vec4 color, vec2 uv)
{
	// floor(level * WIDEN) repeats a channel's bits to fill a byte.
#ifdef FORMAT_RGB565
	const vec3 TOP = vec3(31.0, 63.0, 31.0), WIDEN = vec3(8.25, 4.0625, 8.25);
#else
	const vec3 TOP = vec3(7.0, 7.0, 3.0), WIDEN = vec3(36.5, 36.5, 85.0);
#endif
	vec3 levels = WHOLE3(color.rgb * TOP + 0.5);
#if SCANOUT_BITS == 8
	return vec4(dot(levels, vec3(32.0, 4.0, 1.0) / 255.0));
#elif SCANOUT_BITS == 16 && defined(FORMAT_RGB565)
	return vec4(levels * (1.0 / TOP), 1.0);
#else
	return vec4(WHOLE3(levels * WIDEN) * (1.0 / 255.0), 1.0);
#endif
}
#endif

vec4 shade(vec2 place, vec2 uv)
{
#if LOOK
	vec4 color = vec4(min(look(place, uv), 1.0), 1.0);
#else
	vec4 color = source(place, uv);
#endif
#if (LOOK || BLEND) && (DITHER || defined(FORMAT_RGB332))
	// Both start from whole bytes, as they would on a canvas.
	color.rgb = WHOLE3(color.rgb * 255.0 + 0.5) * (1.0 / 255.0);
#endif
	return round_color(color, uv);
}

// From whole numbers, since interpolation would round another way in each box that is drawn.
vec4 shade_pixel(vec2 pixel)
{
	pixel -= origin;
	vec2 place = pixel.x * across + pixel.y * down;
	return shade(place, place * texel);
}

#if PACKED
uniform vec2 columns; // the first and last that the canvas covers
uniform float border; // the pixel of the rest

void main()
{
	vec2 at = WHOLE2(v_texcoord);
	vec4 x = 4.0 * at.x + vec4(0.0, 1.0, 2.0, 3.0);
	float y = at.y;
	vec4 pixels = vec4(shade_pixel(vec2(x[0], y)).a, shade_pixel(vec2(x[1], y)).a,
	                   shade_pixel(vec2(x[2], y)).a, shade_pixel(vec2(x[3], y)).a);
	gl_FragColor = mix(vec4(border), pixels, step(columns.x, x) * step(x, columns.yyyy));
}
#else
void main()
{
#if DOTS
	gl_FragColor = shade(v_texcoord, v_texcoord * texel);
#elif LOOK || BLEND
	gl_FragColor = shade_pixel(WHOLE2(v_texcoord));
#else
	gl_FragColor = shade(v_texcoord * size, v_texcoord);
#endif
}
#endif
