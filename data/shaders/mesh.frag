uniform sampler2D picture;
uniform float cutoff;

varying vec2 v_texcoord;
varying vec4 v_color;

#if FOG
uniform vec4 ss_fog_color;
uniform vec2 ss_fog_ramp; // the fog's share is depth * x + y
varying float v_depth;
#endif

#if SKIN
uniform vec4 tint;
uniform mat3 skin; // from a pixel of the target to the picture
#endif

void main()
{
#if SKIN
	vec4 texel = texture2D(picture, (skin * vec3(gl_FragCoord.xy, 1.0)).xy);
	if (texel.a < cutoff)
		discard;
	vec4 color = texel * tint;
#elif CUT
	vec4 texel = texture2D(picture, v_texcoord);
	if (texel.a < cutoff)
		discard;
	vec4 color = vec4(texel.rgb / max(texel.a, 0.001), 1.0) * v_color;
#elif TEXTURE
	vec4 color = texture2D(picture, v_texcoord) * v_color;
#else
	vec4 color = v_color;
#endif
#if FOG
	float share = clamp(v_depth * ss_fog_ramp.x + ss_fog_ramp.y, 0.0, 1.0) * ss_fog_color.a;
	color.rgb = mix(color.rgb, ss_fog_color.rgb * color.a, share);
#endif
	gl_FragColor = color;
}
