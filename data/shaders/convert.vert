uniform vec2 ss_pixel_size; // of the target, in clip space
uniform vec2 origin, across, down; // place the upright picture on its buffer
uniform vec2 chroma_share;         // less than 1 along an odd side

attribute vec3 position; // (X, Y, W): the pixel is (X / W, Y / W)
attribute vec2 texcoord;

varying vec2 v_luma, v_chroma, v_cell;

void main()
{
	v_luma = origin + texcoord.x * across + texcoord.y * down;
	v_chroma = v_luma * chroma_share;
	v_cell = position.xy * 0.25;
	gl_Position = vec4(position.xy * ss_pixel_size - position.z, 0.0, position.z);
}
