uniform vec2 pixel_size; // of the target, in clip space

attribute vec3 position; // (X, Y, W): the pixel is (X / W, Y / W)
attribute vec2 texcoord;
attribute vec4 color;

varying vec2 v_texcoord;
varying vec4 v_color;

void main()
{
	v_texcoord = texcoord;
	v_color = color;
	gl_Position = vec4(position.xy * pixel_size - position.z, 0.0, position.z);
}
