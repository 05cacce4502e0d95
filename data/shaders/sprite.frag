uniform sampler2D picture;

varying vec2 v_texcoord;
varying vec4 v_color;

#ifdef REPEAT
uniform vec2 period; // the size of one tile
uniform vec4 piece;  // the corners, within a tile, of the part that this texture holds
uniform vec2 origin; // where the tile's top left would be on the texture
#endif

#ifdef FOG
uniform vec4 ss_fog_color;
uniform vec2 ss_fog_ramp; // the fog's share is depth * x + y
varying float v_extra;
#endif

#ifdef REPEAT
vec4 repeated(vec2 texcoord)
{
	vec2 at = clamp(mod(texcoord, period), vec2(0.0), period * 0.999999);
	vec2 inside = step(piece.xy, at) - step(piece.zw, at);
	return texture2D(picture, origin + at) * (inside.x * inside.y);
}
#endif

#ifdef ANTIALIAS
uniform vec3 stride; // see quad_stride

// A part of a shared page can have no mipmaps, and GLES 2.0 has no derivatives.
vec4 averaged()
{
	const float TAPS = 8.0;
	vec2 reach = (stride.xy - v_texcoord * stride.z) / gl_FragCoord.w;
	vec4 sum = vec4(0.0);
	for (float tap = 0.5; tap < TAPS; tap++)
		sum += repeated(v_texcoord + reach * (tap / TAPS - 0.5));
	return sum / TAPS;
}
#endif

void main()
{
#if defined(ANTIALIAS)
	vec4 color = averaged() * v_color;
#elif defined(REPEAT)
	vec4 color = repeated(v_texcoord) * v_color;
#else
	vec4 color = texture2D(picture, v_texcoord) * v_color;
#endif
#ifdef FOG
	float share = clamp(v_extra * ss_fog_ramp.x + ss_fog_ramp.y, 0.0, 1.0) * ss_fog_color.a;
	color.rgb = mix(color.rgb, ss_fog_color.rgb * color.a, share);
#endif
	gl_FragColor = color;
}
