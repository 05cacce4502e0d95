uniform vec2 ss_pixel_size; // of the target, in clip space
uniform vec2 ss_depth_ramp; // among meshes; see struct meshes

attribute vec3 position; // (X, Y, W): the pixel is (X / W, Y / W)
attribute vec2 texcoord;
attribute vec4 color;
attribute float extra;

varying vec2 v_texcoord;
varying vec4 v_color;
varying float v_extra;
varying float v_pattern; // its fraction takes each of 16 steps once in any 4x4 pixels

void main()
{
	v_texcoord = texcoord;
	v_color = color;
	v_extra = extra;
	v_pattern = dot(position.xy, vec2(12.0, 9.0) / 16.0) / position.z;
	float depth = clamp(ss_depth_ramp.x + ss_depth_ramp.y / max(abs(extra), 1e-9), -1.0, 1.0);
	gl_Position = vec4(position.xy * ss_pixel_size - position.z, depth * position.z, position.z);
}
