// What comes before every effect, built in or not. Names that start with ss_ are private.
// A compiler drops what an effect does not use, so it pays only for that.
uniform sampler2D ss_source_texture, ss_input_texture, ss_noise;
uniform vec4 ss_texel_sizes; // of the first two
// Texels for each pixel, pixels for each texel, and 1 if the edges go on outside the picture.
uniform vec3 ss_chain;

varying vec4 ss_at;               // the texel, and the same place on the source's texture
varying vec4 ss_size;             // in texels, and the reciprocal
varying vec4 ss_source, ss_input; // where each lies on its texture, without padding
varying vec2 ss_padding;          // of each
varying vec4 ss_tint, ss_fill;

// A bound that no compiler unrolls, for a loop that mostly ends early.
#define SS_LONG_LOOP 1000.0

uniform float time;         // seconds
uniform float effect_phase; // from 0 to 1, at a built-in effect's `speed`
vec2 size;                  // texels
vec2 effect_pixel;          // one of the node's own pixels, in uv
vec2 ss_place;              // uv, in those pixels

// Never past the picture's own texels, so that no neighbour can bleed in.
vec4 ss_fetch(sampler2D page, vec2 texel_size, vec4 place, float padding, vec2 uv)
{
#if SS_BUILT_IN
	// The sampler finds the texel. The nudge settles a place that lies on an edge.
	vec2 wanted = uv * place.zw + 1.0 / 256.0;
#else
	place = floor(place + 0.5);
	vec2 wanted = floor(uv * place.zw) + 0.5;
#endif
	vec2 texel = clamp(wanted, vec2(0.5 - padding), place.zw + (padding - 0.5));
	vec2 beyond = abs(wanted - texel);
	float inside = max(beyond.x, beyond.y) < 0.5 ? 1.0 : ss_chain.z;
	return texture2D(page, (place.xy + texel) * texel_size) * inside;
}

// The picture before this effect, which in its first pass is also the source.
vec4 effect_input(vec2 uv)
{
	return ss_fetch(ss_input_texture, ss_texel_sizes.zw, ss_input, ss_padding.y, uv) * ss_fill;
}

// The previous pass: premultiplied, and clear outside its padding.
vec4 source(vec2 uv)
{
#if SS_IN_PLACE
	vec4 color = texture2D(ss_source_texture, ss_at.zw);
#else
	vec4 color = ss_fetch(ss_source_texture, ss_texel_sizes.xy, ss_source, ss_padding.x, uv);
#endif
#if EFFECT_PASS == 0
	color *= ss_fill;
#endif
	return color;
}

vec4 effect(vec2 uv);

void main()
{
	vec2 texel = floor(ss_at.xy) + 0.5;
	ss_place = texel * ss_chain.y;
#if SS_BUILT_IN
	size = ss_size.xy;
	effect_pixel = ss_chain.x * ss_size.zw;
	vec4 color = effect(texel * ss_size.zw);
#else
	size = floor(ss_size.xy + 0.5);
	effect_pixel = ss_chain.x / size;
	// Rounded as a target would, so that a pass drawn straight into the scene looks the same.
	vec4 color = clamp(effect(texel / size), 0.0, 1.0);
	color = floor(color * 255.0 + 0.5) * (1.0 / 255.0);
#endif
#if SS_IN_SCENE
	color *= ss_tint;
#endif
	gl_FragColor = color;
}
