// Gives a pixel buffer's colours as upright, premultiplied RGBA.
//
// EXTERNAL  reads a dma-buf through the driver, in place of planes of YUV.
// ALPHA     is for a buffer that may have some.
// ROUND     rounds to RGB565, for a target of SCANOUT_BITS.
varying vec2 v_luma, v_chroma, v_cell;

#if EXTERNAL
uniform highp samplerExternalOES luma;

vec4 fetch()
{
	return texture2D(luma, v_luma);
}
#else
uniform sampler2D luma, chroma; // Y and alpha; U and V
uniform float luma_gain;
uniform vec4 chroma_gains; // of V in red, U and V in green, and U in blue
uniform vec3 offsets;

vec4 fetch()
{
	vec4 first = texture2D(luma, v_luma);
	vec4 parts = texture2D(chroma, v_chroma).arar * chroma_gains;
	return vec4(first.r * luma_gain + offsets + vec3(parts.x, parts.y + parts.z, parts.w),
	            first.a);
}
#endif

uniform float straight; // 1 if the colours are yet to be multiplied by alpha

uniform sampler2D thresholds; // see dither.h
uniform vec2 grain;           // what is added before a level is cut off: x + y * the threshold

void main()
{
	vec4 color = fetch();
#if ALPHA
	gl_FragColor = vec4(clamp(color.rgb, 0.0, 1.0) * mix(1.0, color.a, straight), color.a);
#elif ROUND
	// As in present.frag, but by arithmetic, which spares software three lookups.
	const vec3 TOP = vec3(31.0, 63.0, 31.0), WIDEN = vec3(8.25, 4.0625, 8.25);
	float nudge = grain.x + grain.y * texture2D(thresholds, v_cell).a;
	vec3 levels = vec3(ivec3(color.rgb * TOP + nudge));
#if SCANOUT_BITS == 16
	gl_FragColor = vec4(levels * (1.0 / TOP), 1.0);
#else
	gl_FragColor = vec4(vec3(ivec3(levels * WIDEN)) * (1.0 / 255.0), 1.0);
#endif
#else
	gl_FragColor = vec4(color.rgb, 1.0);
#endif
}
