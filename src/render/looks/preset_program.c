#include "render/looks/preset_program.h"

#include <string.h>

#include "render/shader_log.h"

/* Presets are tried on desktop GPUs, which have one precision. */
#define PRELUDE \
	"#define PARAMETER_UNIFORM\n#define mediump highp\n#define lowp highp\n" \
	"#ifdef GL_OES_standard_derivatives\n#extension GL_OES_standard_derivatives : " \
	"enable\n#endif\n"
#define PRECISIONS "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"

static bool compile(struct program *program, const struct preset *preset, const char *code,
                    struct error *error)
{
	char *aliases = xstrdup("");
	array_for_each(pass, &preset->passes) {
		char *before = aliases;
		if (!pass->alias)
			continue;
		aliases = xasprintf("%s#define %s_ALIAS\n", before, pass->alias);
		free(before);
	}
	/* No statement may come before an #extension. */
	const char *precisions = strstr(code, "#extension") ? "" : PRECISIONS;
	char *rest = xasprintf(PRELUDE "%s%s#line 1\n", aliases, precisions);
	bool ok = program_init_whole(
		program, (const char *[]){ "#version 100\n", "#define VERTEX\n", rest, code, NULL },
		(const char *[]){ "#version 100\n", "#define FRAGMENT\n", rest, code, NULL },
		error);
	free(rest);
	free(aliases);
	return ok;
}

/* The N of `word`N, or else -1. */
static int numbered(const char *name, const char *word)
{
	size_t length = strlen(word);
	if (strncmp(name, word, length) != 0)
		return -1;
	size_t digits = strspn(name + length, "0123456789");
	return digits && digits < 3 && !name[length + digits] ? (int)strtol(name + length, NULL, 10)
	                                                      : -1;
}

/* The picture that `name` stands for in the pass at `index`, or else -1. */
static int find_picture(const struct preset *preset, int index, const char *name)
{
	static const char *const plain[] = { "", "Orig", "Feedback", "LUT", "Prev" };
	for (int i = 0; i < (int)LENGTH(plain); i++)
		if (strcmp(name, plain[i]) == 0)
			return i == PICTURE_FEEDBACK && preset->feedback_pass < 0 ? -1 : i;
	int age = numbered(name, "Prev"), back = numbered(name, "PassPrev");
	if (age > 0 && age < EARLIER_FRAMES)
		return PICTURE_EARLIER + age;
	if (back == index + 1)
		return PICTURE_ORIGINAL;
	for (int i = 0; i < index; i++) {
		const char *alias = preset->passes.items[i].alias;
		if (numbered(name, "Pass") == i + 1 || back == index - i ||
		    (alias && strcmp(name, alias) == 0))
			return PICTURE_PASS + i;
	}
	return -1;
}

static bool find_own(const struct preset *preset, const char *name, struct preset_input *input)
{
	array_for_each(texture, &preset->textures) {
		input->meaning = MEANS_TEXTURE;
		input->index = PICTURE_LOOKUP + (int)(texture - preset->textures.items);
		if (strcmp(name, texture->name) == 0)
			return true;
	}
	array_for_each(parameter, &preset->parameters) {
		input->meaning = MEANS_PARAMETER;
		input->index = (int)(parameter - preset->parameters.items);
		if (strcmp(name, parameter->name) == 0)
			return true;
	}
	return false;
}

static bool find_given(const struct preset *preset, int index, const char *name,
                       struct preset_input *input)
{
	static const char *const names[] = {
		[MEANS_TEXTURE] = "Texture",
		[MEANS_TEXTURE_SIZE] = "TextureSize",
		[MEANS_INPUT_SIZE] = "InputSize",
		[MEANS_COORDINATES] = "TexCoord",
		[MEANS_PARAMETER] = NULL,
		[MEANS_OUTPUT_SIZE] = "OutputSize",
		[MEANS_VIEWPORT_SIZE] = "FinalViewportSize",
		[MEANS_FRAME_COUNT] = "FrameCount",
		[MEANS_VERTEX] = "VertexCoord",
		[MEANS_WHITE] = "Color",
	};
	if (strcmp(name, "OriginalSize") == 0) /* slang's name */
		name = "OrigInputSize";
	for (size_t i = 0; i < LENGTH(names); i++) {
		int start = names[i] ? (int)strlen(name) - (int)strlen(names[i]) : -1;
		if (start < 0 || strcmp(name + start, names[i]) != 0 ||
		    (start && i > MEANS_COORDINATES))
			continue;
		char *picture = xasprintf("%.*s", start, name);
		input->meaning = (enum preset_meaning)i;
		input->index = find_picture(preset, index, picture);
		free(picture);
		return input->index >= 0;
	}
	return false;
}

static const char *without_prefix(const char *name)
{
	return strncmp(name, "ruby", 4) == 0 ? name + 4 : name;
}

/* What is not known stays 0, as in RetroArch. A sampler then reads the pass's input. */
static void find_uniforms(struct preset_program *program, const struct preset *preset, int index)
{
	static const float unit_square[16] = { 2, [5] = 2, [10] = -1, [12] = -1, -1, 0, 1 };
	glUseProgram(program->program.id);
	array_for_each(uniform, &program->program.uniforms) {
		const char *name = without_prefix(uniform->name);
		struct preset_input input = { uniform->location, .type = uniform->type };
		if (strcmp(name, "MVPMatrix") == 0)
			program_set(&program->program, uniform->name, unit_square, 16);
		else if (strcmp(name, "FrameDirection") == 0)
			program_set(&program->program, uniform->name, &(float){ 1 }, 1);
		else if (((index >= 0 && find_own(preset, uniform->name, &input)) ||
		          find_given(preset, index, name, &input)) &&
		         input.meaning != MEANS_COORDINATES && input.meaning < MEANS_VERTEX)
			*array_push(&program->inputs) = input;
	}
}

static void find_attributes(struct preset_program *program, const struct preset *preset, int index)
{
	GLuint id = program->program.id;
	GLint count;
	glGetProgramiv(id, GL_ACTIVE_ATTRIBUTES, &count);
	for (GLuint i = 0; i < (GLuint)count; i++) {
		char name[256];
		glGetActiveAttrib(id, i, sizeof(name), NULL, &(GLint){ 0 }, &(GLenum){ 0 }, name);
		struct preset_input input = { .location = glGetAttribLocation(id, name) };
		if (find_given(preset, index, without_prefix(name), &input) &&
		    (input.meaning == MEANS_COORDINATES || input.meaning >= MEANS_VERTEX))
			*array_push(&program->inputs) = input;
	}
}

bool preset_program_init(struct preset_program *program, const struct preset *preset, int index,
                         struct error *error)
{
	const struct preset_pass *pass = index < 0 ? NULL : &preset->passes.items[index];
	if (compile(&program->program, preset, pass ? pass->code : shader_file_text("copy.glsl"),
	            error)) {
		find_uniforms(program, preset, index);
		find_attributes(program, preset, index);
		return true;
	}
	if (!pass)
		return false;
	shader_log_tidy(error);
	if (pass->version > 100)
		error_add_context(error, "it needs #version %d, and GLES 2.0 has only GLSL ES 1.00",
		                  pass->version);
	return error_prefix(error, "%s", pass->path);
}

void preset_program_finish(struct preset_program *program)
{
	program_finish(&program->program);
	array_finish(&program->inputs);
}
