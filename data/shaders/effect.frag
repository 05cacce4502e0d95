// What comes before every effect, built in or not. Names that start with ss_ are private.
// A compiler drops what an effect does not use, so it pays only for that.
uniform sampler2D ss_source_texture, ss_input_texture, ss_noise;
uniform vec4 ss_texel_sizes; // of the first two
// Texels for each pixel, pixels for each texel, and 1 if the edges go on outside the picture.
uniform vec3 ss_chain;

varying vec4 ss_at;               // the texel, and the same place on the source's texture
varying vec4 ss_size;             // in texels, and the reciprocal
varying vec4 ss_source, ss_input; // where each lies on its texture, without padding
varying vec4 ss_reach;            // the source's texels for each pixel, and its last one's middle
varying vec2 ss_first;            // the middle of the first texel of each, in its padding
varying vec4 ss_tint, ss_fill;

uniform float ss_time;
uniform float effect_phase; // from 0 to 1, at a built-in effect's `speed`
float time;                 // seconds
vec2 size;                  // texels
vec2 effect_pixel;          // one of the node's own pixels, in uv
vec2 ss_place;              // uv, in those pixels

// A bound that no compiler unrolls, for a loop that mostly ends early.
#define SS_LONG_LOOP 1000.0
// fract() takes vc4 twice as long. This is for a number that is not negative.
#define SS_FRACT(x) ((x) - float(int(x)))
// Added light has more colour than alpha.
#define SS_COVER(texel) max(max(texel.r, texel.g), max(texel.b, texel.a))

// Never past the picture's own texels, so that no neighbour can bleed in.
vec4 ss_fetch(sampler2D page, vec2 texel_size, vec2 corner, float first, vec2 last, vec2 wanted)
{
	vec2 texel = clamp(wanted, vec2(first), last), beyond = abs(wanted - texel);
	float inside = max(beyond.x, beyond.y) < 0.5 ? 1.0 : ss_chain.z;
	return texture2D(page, (corner + texel) * texel_size) * inside;
}

vec4 ss_fetch_uv(sampler2D page, vec2 texel_size, vec4 place, float first, vec2 uv)
{
	place = floor(place + 0.5);
	vec2 wanted = floor(uv * place.zw) + 0.5;
	return ss_fetch(page, texel_size, place.xy, first, place.zw - first, wanted);
}

#if EFFECT_PASS == 0
#define SS_FILLED(color) ((color) * ss_fill)
#else
#define SS_FILLED(color) (color)
#endif

// The picture before this effect, which in its first pass is also the source.
vec4 effect_input(vec2 uv)
{
	return ss_fetch_uv(ss_input_texture, ss_texel_sizes.zw, ss_input, ss_first.y, uv) * ss_fill;
}

// The previous pass: premultiplied, and clear outside its padding.
vec4 source(vec2 uv)
{
#if SS_IN_PLACE
	return SS_FILLED(texture2D(ss_source_texture, ss_at.zw));
#else
	vec4 color = ss_fetch_uv(ss_source_texture, ss_texel_sizes.xy, ss_source, ss_first.x, uv);
	return SS_FILLED(color);
#endif
}

// The same for less, by a place in pixels. The sampler finds the texel, and a nudge settles edges.
vec4 ss_source_at(vec2 place)
{
	return SS_FILLED(ss_fetch(ss_source_texture, ss_texel_sizes.xy, ss_source.xy, ss_first.x,
	                          ss_reach.zw, place * ss_reach.xy + 1.0 / 256.0));
}

vec4 effect(vec2 uv);

void main()
{
#if SS_BUILT_IN
	// No padding is wider than this, so a cast will do for floor().
	vec2 texel = vec2(ivec2(ss_at.xy + 1024.0)) - 1023.5;
	ss_place = texel * ss_chain.y;
	size = ss_size.xy;
	vec4 color = effect(texel * ss_size.zw);
#else
	size = floor(ss_size.xy + 0.5);
	effect_pixel = ss_chain.x / size;
	time = ss_time;
#if SS_WRAP
	// Each texel goes back at its own moment, in an order that spreads them evenly.
	float turn = fract(dot(floor(ss_at.xy), vec2(0.7548777, 0.5698403)));
	time -= float(SS_WRAP) * step(float(SS_WRAP) + float(SS_DISSOLVE) * turn, time);
#endif
	// Rounded as a target would, so that a pass drawn straight into the scene looks the same.
	vec4 color = clamp(effect((floor(ss_at.xy) + 0.5) / size), 0.0, 1.0);
	color = floor(color * 255.0 + 0.5) * (1.0 / 255.0);
#endif
#if SS_IN_SCENE
	color *= ss_tint;
#endif
	gl_FragColor = color;
}
