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

void main()
{
#ifdef REPEAT
	vec2 at = clamp(mod(v_texcoord, period), vec2(0.0), period * 0.999999);
	vec2 inside = step(piece.xy, at) - step(piece.zw, at);
	vec4 color = texture2D(picture, origin + at) * v_color * (inside.x * inside.y);
#else
	vec4 color = texture2D(picture, v_texcoord) * v_color;
#endif
#ifdef FOG
	float share = clamp(v_extra * ss_fog_ramp.x + ss_fog_ramp.y, 0.0, 1.0) * ss_fog_color.a;
	color.rgb = mix(color.rgb, ss_fog_color.rgb * color.a, share);
#endif
	gl_FragColor = color;
}
