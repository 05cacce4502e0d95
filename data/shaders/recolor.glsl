// Colours an indexed picture. The source holds four indices a texel, and the input is the palette.
vec4 effect(vec2 uv)
{
	// The place is within the picture, since this is the first of its chain.
	vec2 at = ss_source.xy + ss_place * ss_reach.xy + 1.0 / 1024.0;
	vec4 four = texture2D(ss_source_texture, at * ss_texel_sizes.xy);
	float lane = SS_FRACT(at.x);
	float index = lane < 0.5 ? (lane < 0.25 ? four.r : four.g)
	                         : (lane < 0.75 ? four.b : four.a);
	vec2 place = ss_input.xy + vec2(index * 255.0 + 0.5, 0.5);
	vec4 entry = texture2D(ss_input_texture, place * ss_texel_sizes.zw);
	return vec4(entry.rgb * entry.a, entry.a);
}
