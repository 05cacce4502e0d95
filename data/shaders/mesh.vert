uniform mat4 placement;
uniform vec4 tint; // premultiplied

// See struct mesh_lighting. Each lane of a vec4 is one light.
uniform mat3 axes, normal_axes;
uniform mat4 light_places, light_colors;
uniform vec3 ambient;
uniform vec2 lit; // 1 for a front or -1 for a back, and then 0; or 0, 1 for what is unlit

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color;
attribute vec3 extra; // the normal

varying vec2 v_texcoord;
varying vec4 v_color;
varying float v_depth;

vec3 light()
{
	const float TINY = 1e-20;
	vec3 at = axes * position, normal = normal_axes * extra;
	normal *= lit.x * inversesqrt(dot(normal, normal) + TINY);
	vec4 x = light_places[0] - at.x * light_places[3];
	vec4 y = light_places[1] - at.y * light_places[3];
	vec4 z = light_places[2] - at.z * light_places[3];
	vec4 nearness = inversesqrt(x * x + y * y + z * z + TINY);
	// The cosine is over the distance, and so is the fading: (1 - distance * falloff).
	vec4 share = max(x * normal.x + y * normal.y + z * normal.z, 0.0) *
	             max(nearness - light_colors[3], 0.0);
	return mix(ambient, vec3(1.0), lit.y) + (share * light_colors).rgb;
}

void main()
{
	gl_Position = placement * vec4(position, 1.0);
	v_texcoord = texcoord;
	v_color = vec4(min(color.rgb * light(), 1.0), 1.0) * color.a * tint;
	v_depth = gl_Position.w;
}
