// What sprite.frag does for a white quad, without the colour, since vc4 pays for each varying.
uniform sampler2D picture;

varying vec2 v_texcoord;

void main()
{
	gl_FragColor = texture2D(picture, v_texcoord);
}
