#include "render/program.h"

#include <assert.h>
#include <string.h>

#include "render/shaders.h"

static const char *shader_text(const char *name)
{
	const struct shader_file *file = shader_files;
	while (file->name && strcmp(file->name, name) != 0)
		file++;
	assert(file->name);
	return file->text;
}

static bool attach_shader(GLuint program, GLenum type, const char *name, const char *defines,
                          struct error *error)
{
	const char *parts[] = {
		"#version 100\nprecision highp float;\nprecision highp sampler2D;\n", defines,
		shader_text(name)
	};
	GLuint shader = glCreateShader(type);
	glShaderSource(shader, LENGTH(parts), parts, NULL);
	glCompileShader(shader);

	GLint compiled;
	glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	if (compiled)
		glAttachShader(program, shader);
	else
		glGetShaderInfoLog(shader, sizeof(error->message), NULL, error->message);
	glDeleteShader(shader);
	return compiled;
}

static bool link_program(GLuint program, struct error *error)
{
	glBindAttribLocation(program, ATTRIBUTE_POSITION, "position");
	glBindAttribLocation(program, ATTRIBUTE_TEXCOORD, "texcoord");
	glBindAttribLocation(program, ATTRIBUTE_COLOR, "color");
	glBindAttribLocation(program, ATTRIBUTE_EXTRA, "extra");
	glLinkProgram(program);

	GLint linked;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked)
		glGetProgramInfoLog(program, sizeof(error->message), NULL, error->message);
	return linked;
}

bool program_init(struct program *program, const char *name, const char *defines,
                  struct error *error)
{
	program->id = glCreateProgram();
	if (!attach_shader(program->id, GL_VERTEX_SHADER, "quad.vert", defines, error) ||
	    !attach_shader(program->id, GL_FRAGMENT_SHADER, name, defines, error) ||
	    !link_program(program->id, error)) {
		program_finish(program);
		return error_prefix(error, "the driver refuses the shader %s", name);
	}
	program->pixel_size = program_uniform(program, "pixel_size");
	program->fog_color = program_uniform(program, "fog_color");
	program->fog_ramp = program_uniform(program, "fog_ramp");
	return true;
}

void program_finish(struct program *program)
{
	glDeleteProgram(program->id);
	program->id = 0;
}
