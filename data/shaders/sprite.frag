uniform sampler2D picture;

varying vec2 v_texcoord;
varying vec4 v_color;

#if REPEAT
// Here v_texcoord counts tiles.
uniform vec4 tile;  // where one would lie on the texture
uniform vec4 piece; // the corners, within a tile, of the part that this texture holds
#endif

#if FOG
uniform vec4 ss_fog_color;
uniform vec2 ss_fog_ramp; // the fog's share is depth * x + y
varying float v_extra;
#endif

#if DITHER
// A pattern of up to half a level either way, which the rounding that follows turns into a dither.
varying float v_pattern;
const vec3 LEVEL = 1.0 / vec3(TOP_LEVELS);
#endif

#if REPEAT
vec4 repeated(vec2 at)
{
	vec4 color = texture2D(picture, tile.xy + at * tile.zw);
#if PIECE
	vec2 inside = step(piece.xy, at) - step(piece.zw, at);
	color *= inside.x * inside.y;
#endif
	return color;
}

// fract() takes vc4 twice as long. This is for numbers that are not negative.
#define FRACT(x) ((x) - vec2(ivec2(x)))
#endif

#if ANTIALIAS
uniform vec3 stride; // see quad_stride

// A part of a shared page can have no mipmaps, and GLES 2.0 has no derivatives.
vec4 averaged()
{
	const float TAPS = 8.0;
	vec2 reach = (stride.xy - v_texcoord * stride.z) / gl_FragCoord.w;
	// Whole tiles make no difference.
	vec2 at = fract(v_texcoord - reach * (0.5 - 0.5 / TAPS)), gap = fract(reach / TAPS);
	vec4 sum = vec4(0.0);
	for (float tap = 0.0; tap < TAPS; tap++)
		sum += repeated(FRACT(at + gap * tap));
	return sum / TAPS;
}
#endif

void main()
{
#if ANTIALIAS
	vec4 color = averaged() * v_color;
#elif REPEAT
	vec4 color = repeated(FRACT(max(v_texcoord, 0.0))) * v_color;
#elif DITHER
	// It takes no tint, since vc4 pays for each varying.
	vec4 texel = texture2D(picture, v_texcoord), color = texel * v_color.a;
	color.rgb += (v_pattern - float(int(v_pattern)) - 0.5) * texel.a * LEVEL;
#elif BGRA
	// A bare product would go a row at a time too, and there Mesa 22.3's llvmpipe tints wrongly.
	vec4 color = min(texture2D(picture, v_texcoord) * v_color, 1.0);
#else
	vec4 color = texture2D(picture, v_texcoord) * v_color;
#endif
#if FOG
	float share = clamp(v_extra * ss_fog_ramp.x + ss_fog_ramp.y, 0.0, 1.0) * ss_fog_color.a;
	color.rgb = mix(color.rgb, ss_fog_color.rgb * color.a, share);
#endif
	gl_FragColor = color;
}
