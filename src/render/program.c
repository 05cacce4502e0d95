#include "render/program.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "draw/shader.h"

#define MAX_PARTS 9

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
	[ATTRIBUTE_POSITION] = "position", [ATTRIBUTE_TEXCOORD] = "texcoord",
	[ATTRIBUTE_COLOR] = "color",       [ATTRIBUTE_EXTRA] = "extra",
	[ATTRIBUTE_SOURCE] = "source",     [ATTRIBUTE_INPUT] = "first_source",
	[ATTRIBUTE_FRAME] = "frame",       [ATTRIBUTE_FILL] = "fill",
};

static const struct uniform_type {
	GLenum type;
	int count;
	void (*set_floats)(GLint location, GLsizei size, const GLfloat *values);
	void (*set_ints)(GLint location, GLsizei size, const GLint *values);
	void (*set_matrices)(GLint location, GLsizei size, GLboolean transpose,
	                     const GLfloat *values);
} uniform_types[] = {
	{ GL_FLOAT, 1, .set_floats = glUniform1fv },
	{ GL_FLOAT_VEC2, 2, .set_floats = glUniform2fv },
	{ GL_FLOAT_VEC3, 3, .set_floats = glUniform3fv },
	{ GL_FLOAT_VEC4, 4, .set_floats = glUniform4fv },
	{ GL_BOOL, 1, .set_floats = glUniform1fv },
	{ GL_BOOL_VEC2, 2, .set_floats = glUniform2fv },
	{ GL_BOOL_VEC3, 3, .set_floats = glUniform3fv },
	{ GL_BOOL_VEC4, 4, .set_floats = glUniform4fv },
	{ GL_INT, 1, .set_ints = glUniform1iv },
	{ GL_INT_VEC2, 2, .set_ints = glUniform2iv },
	{ GL_INT_VEC3, 3, .set_ints = glUniform3iv },
	{ GL_INT_VEC4, 4, .set_ints = glUniform4iv },
	{ GL_FLOAT_MAT2, 4, .set_matrices = glUniformMatrix2fv },
	{ GL_FLOAT_MAT3, 9, .set_matrices = glUniformMatrix3fv },
	{ GL_FLOAT_MAT4, 16, .set_matrices = glUniformMatrix4fv },
	{ 0 },
};

static const struct uniform_type *find_type(GLenum type)
{
	const struct uniform_type *row = uniform_types;
	while (row->type && row->type != type)
		row++;
	return row;
}

const char *shader_file_text(const char *name)
{
	const struct shader_file *file = shader_files;
	while (file->name && strcmp(file->name, name) != 0)
		file++;
	assert(file->name);
	return file->text;
}

static bool attach_shader(GLuint program, GLenum type, const char *const *parts,
                          struct error *error)
{
	GLsizei count = 0;
	while (parts[count])
		count++;
	GLuint shader = glCreateShader(type);
	glShaderSource(shader, count, parts, NULL);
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
	for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++)
		glBindAttribLocation(program, i, attribute_names[i]);
	glLinkProgram(program);
	/* The driver keeps all that it has parsed of a shader until that is detached. */
	GLuint shaders[2];
	GLsizei count = 0;
	glGetAttachedShaders(program, LENGTH(shaders), &count, shaders);
	for (GLsizei i = 0; i < count; i++)
		glDetachShader(program, shaders[i]);

	GLint linked;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked)
		glGetProgramInfoLog(program, sizeof(error->message), NULL, error->message);
	return linked;
}

static void list_uniforms(struct program *program)
{
	GLint count;
	glGetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
	for (GLuint i = 0; i < (GLuint)count; i++) {
		char name[256];
		struct program_uniform *uniform = array_push(&program->uniforms);
		glGetActiveUniform(program->id, i, sizeof(name), NULL, &uniform->array_size,
		                   &uniform->type, name);
		uniform->location = glGetUniformLocation(program->id, name);
		uniform->count = find_type(uniform->type)->count * uniform->array_size;
		name[strcspn(name, "[")] = '\0';
		uniform->name = xstrdup(name);
	}
}

bool program_init_whole(struct program *program, const char *const *vertex_parts,
                        const char *const *fragment_parts, struct error *error)
{
	*program = (struct program){ .id = glCreateProgram() };
	if (!attach_shader(program->id, GL_VERTEX_SHADER, vertex_parts, error) ||
	    !attach_shader(program->id, GL_FRAGMENT_SHADER, fragment_parts, error) ||
	    !link_program(program->id, error)) {
		program_finish(program);
		return false;
	}
	list_uniforms(program);
	program->pixel_size = program_uniform(program, "ss_pixel_size");
	program->fog_color = program_uniform(program, "ss_fog_color");
	program->fog_ramp = program_uniform(program, "ss_fog_ramp");
	return true;
}

bool program_init_from(struct program *program, const char *vertex_name,
                       const char *const *fragment_parts, struct error *error)
{
	static const char version[] = "#version 100\n";
	static const char precisions[] = "precision highp float;\nprecision highp sampler2D;\n";
	/* An #extension among the defines must come before any statement. */
	const char *all[MAX_PARTS + 1] = { version, *fragment_parts++, precisions };
	for (size_t i = 3; *fragment_parts; i++) {
		assert(i < MAX_PARTS);
		all[i] = *fragment_parts++;
	}
	return program_init_whole(
		program,
		(const char *[]){ version, precisions, shader_file_text(vertex_name), NULL }, all,
		error);
}

bool program_init(struct program *program, const char *name, const char *defines,
                  struct error *error)
{
	const char *parts[] = { defines, shader_file_text(name), NULL };
	return program_init_from(program, "quad.vert", parts, error) ||
	       error_prefix(error, "the driver refuses the shader %s", name);
}

void program_finish(struct program *program)
{
	array_for_each(uniform, &program->uniforms)
		free(uniform->name);
	array_finish(&program->uniforms);
	glDeleteProgram(program->id);
	*program = (struct program){ 0 };
}

static const struct program_uniform *find_uniform(const struct program *program, const char *name)
{
	array_for_each(uniform, &program->uniforms)
		if (strcmp(uniform->name, name) == 0)
			return uniform;
	return NULL;
}

GLint program_uniform(const struct program *program, const char *name)
{
	const struct program_uniform *uniform = find_uniform(program, name);
	return uniform ? uniform->location : -1;
}

void program_set_pair(const struct program *program, const char *name, double x, double y)
{
	glUniform2f(program_uniform(program, name), (float)x, (float)y);
}

void program_set(const struct program *program, const char *name, const float *numbers, int count)
{
	const struct program_uniform *uniform = find_uniform(program, name);
	if (!uniform || uniform->count == 0 || uniform->count > count)
		return;

	const struct uniform_type *type = find_type(uniform->type);
	if (type->set_floats) {
		type->set_floats(uniform->location, uniform->array_size, numbers);
	} else if (type->set_matrices) {
		type->set_matrices(uniform->location, uniform->array_size, GL_FALSE, numbers);
	} else {
		GLint ints[MAX_UNIFORM_NUMBERS];
		for (int i = 0; i < uniform->count; i++)
			ints[i] = (GLint)lroundf(numbers[i]);
		type->set_ints(uniform->location, uniform->array_size, ints);
	}
}
