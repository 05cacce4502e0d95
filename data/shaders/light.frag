varying vec2 v_texcoord; // from -1 to 1
varying vec4 v_color;
varying float v_extra; // the intensity

void main()
{
	float falloff = max(1.0 - length(v_texcoord), 0.0);
	gl_FragColor = v_color * min(falloff * v_extra, 1.0);
}
