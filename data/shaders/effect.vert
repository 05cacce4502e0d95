uniform vec2 ss_pixel_size; // of the target, in clip space

attribute vec3 position; // (X, Y, W): the pixel is (X / W, Y / W)
attribute vec2 texcoord;
attribute vec4 color;
attribute float extra;

// The same at all four corners. As attributes, they let many sprites share a draw call.
attribute vec4 source;
attribute vec4 first_source;
attribute vec4 frame;
attribute vec4 fill;

varying vec3 ss_at;
varying vec4 ss_tint, ss_source, ss_input, ss_frame, ss_fill;

void main()
{
	ss_at = vec3(texcoord, extra);
	ss_tint = color;
	ss_source = source;
	ss_input = first_source;
	ss_frame = frame;
	ss_fill = fill;
	gl_Position = vec4(position.xy * ss_pixel_size - position.z, 0.0, position.z);
}
