// Copies the canvas into the texture that a preset starts from. It is written as their passes are.
varying vec2 uv;

#ifdef VERTEX
uniform mat4 MVPMatrix;
attribute vec4 VertexCoord;
attribute vec2 TexCoord;

void main()
{
	uv = TexCoord;
	gl_Position = MVPMatrix * VertexCoord;
}
#else
uniform sampler2D Texture;

void main()
{
	gl_FragColor = vec4(texture2D(Texture, uv).rgb, 1.0);
}
#endif
