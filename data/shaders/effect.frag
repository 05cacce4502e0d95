// What comes before every effect, built in or not. Names that start with ss_ are private.
uniform sampler2D ss_source_texture, ss_input_texture;
uniform vec4 ss_texel_sizes; // of those two
uniform vec2 ss_chain;       // texels for each pixel; 1 if the edges go on outside the picture
uniform vec4 ss_fog_color;
uniform vec2 ss_fog_ramp;

varying vec3 ss_at;               // the texel, and the depth
varying vec4 ss_source, ss_input; // where each lies on its texture, without padding
varying vec4 ss_frame;            // the size in texels, then the padding of each
varying vec4 ss_tint, ss_fill;

uniform float time;         // seconds
uniform float effect_phase; // from 0 to 1, at a built-in effect's `speed`
vec2 size;                  // texels
vec2 effect_pixel;          // one of the node's own pixels, in uv

// Whole texels only, and never past the picture's own, so that no neighbour can bleed in.
vec4 ss_fetch(sampler2D page, vec2 texel_size, vec4 place, float padding, vec2 uv)
{
	place = floor(place + 0.5);
	padding = floor(padding + 0.5);
	vec2 wanted = floor(uv * place.zw);
	vec2 texel = clamp(wanted, vec2(-padding), place.zw + (padding - 1.0));
	float inside = texel == wanted ? 1.0 : ss_chain.y;
	return texture2D(page, (place.xy + texel + 0.5) * texel_size) * inside;
}

// The picture before this effect, which in its first pass is also the source.
vec4 effect_input(vec2 uv)
{
	return ss_fetch(ss_input_texture, ss_texel_sizes.zw, ss_input, ss_frame.w, uv) * ss_fill;
}

// The previous pass: premultiplied, and clear outside its padding.
vec4 source(vec2 uv)
{
	vec4 color = ss_fetch(ss_source_texture, ss_texel_sizes.xy, ss_source, ss_frame.z, uv);
#if EFFECT_PASS == 0
	color *= ss_fill;
#endif
	return color;
}

vec4 effect(vec2 uv);

void main()
{
	size = floor(ss_frame.xy + 0.5);
	effect_pixel = ss_chain.x / size;
	// Rounded as a target would, so that a pass drawn straight into the scene looks the same.
	vec4 color = clamp(effect((floor(ss_at.xy) + 0.5) / size), 0.0, 1.0);
	color = floor(color * 255.0 + 0.5) * (1.0 / 255.0);
#if SS_IN_SCENE
	color *= ss_tint;
	float fog = clamp(ss_at.z * ss_fog_ramp.x + ss_fog_ramp.y, 0.0, 1.0) * ss_fog_color.a;
	color.rgb = mix(color.rgb, ss_fog_color.rgb * color.a, fog);
#endif
	gl_FragColor = color;
}
