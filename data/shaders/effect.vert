uniform vec2 ss_pixel_size; // of the target, in clip space
uniform vec2 ss_depth_ramp; // among meshes; see struct meshes
uniform vec4 ss_texel_sizes;
uniform vec3 ss_chain;

attribute vec3 position; // (X, Y, W): the pixel is (X / W, Y / W)
attribute vec2 texcoord;
attribute vec4 color;
attribute float extra;

// The same at all four corners. As attributes, they let many sprites share a draw call.
attribute vec4 source;
attribute vec4 first_source;
attribute vec4 frame; // the size in texels, then the padding of each source
attribute vec4 fill;

varying vec4 ss_at, ss_size, ss_source, ss_input, ss_reach, ss_tint, ss_fill;
varying vec2 ss_first;

void main()
{
	vec2 ratio = source.zw / frame.xy;
	ss_at = vec4(texcoord, (source.xy + texcoord * ratio) * ss_texel_sizes.xy);
	ss_size = vec4(frame.xy, 1.0 / frame.xy);
	ss_source = source;
	ss_input = first_source;
	ss_first = 0.5 - frame.zw;
	ss_reach = vec4(ratio * ss_chain.x, source.zw - ss_first.x);
	ss_tint = color;
	ss_fill = fill;
	float depth = clamp(ss_depth_ramp.x + ss_depth_ramp.y / max(abs(extra), 1e-9), -1.0, 1.0);
	gl_Position = vec4(position.xy * ss_pixel_size - position.z, depth * position.z, position.z);
}
