uniform sampler2D picture;

varying vec2 v_texcoord;
varying vec4 v_color;

void main()
{
	gl_FragColor = texture2D(picture, v_texcoord) * v_color;
}
