#include "scene/effects/glsl.h"

#include <string.h>

#include "base/alloc.h"
#include "base/saved_text.h"
#include "draw/shader.h"
#include "scene/effects/glsl_token.h"

static const struct glsl_type {
	const char *name;
	enum glsl_scalar scalar;
	int count;
} types[] = {
	{ "float", GLSL_FLOAT, 1 },       { "vec2", GLSL_FLOAT, 2 }, { "vec3", GLSL_FLOAT, 3 },
	{ "vec4", GLSL_FLOAT, 4 },        { "mat2", GLSL_FLOAT, 4 }, { "mat3", GLSL_FLOAT, 9 },
	{ "mat4", GLSL_FLOAT, 16 },       { "int", GLSL_INT, 1 },    { "ivec2", GLSL_INT, 2 },
	{ "ivec3", GLSL_INT, 3 },         { "ivec4", GLSL_INT, 4 },  { "bool", GLSL_BOOL, 1 },
	{ "bvec2", GLSL_BOOL, 2 },        { "bvec3", GLSL_BOOL, 3 }, { "bvec4", GLSL_BOOL, 4 },
	{ "sampler2D", GLSL_SAMPLER, 1 },
};

/* The names that effect.frag gives, and the effect's own properties. */
static const char *const taken_names[] = {
	"time",         "size", "source",  "effect", "effect_input", "effect_pixel",
	"effect_phase", "main", "padding", "code",   "file",         "uniforms",
};

static bool is_precision(struct token token)
{
	return is(token, "lowp") || is(token, "mediump") || is(token, "highp");
}

static void erase(struct token first, struct token last)
{
	for (char *c = first.at; c < last.at + last.length; c++)
		*c = *c == '\n' ? '\n' : ' ';
}

struct glsl_uniform *glsl_find_uniform(struct glsl *glsl, const char *name)
{
	for (int i = 0; i < glsl->uniform_count; i++)
		if (strcmp(glsl->uniforms[i].name, name) == 0)
			return &glsl->uniforms[i];
	return NULL;
}

static bool check_name(const char *name, struct error *error)
{
	if (!*name || name[strspn(name, WORD)] || strchr(DIGITS, *name) ||
	    strlen(name) > MAX_UNIFORM_NAME)
		return error_set(
			error,
			"\"%s\" is no name for a uniform: use up to %d letters, digits and _", name,
			MAX_UNIFORM_NAME);
	bool taken = strncmp(name, "ss_", 3) == 0 || strncmp(name, "gl_", 3) == 0;
	for (size_t i = 0; i < LENGTH(taken_names); i++)
		taken |= strcmp(name, taken_names[i]) == 0;
	return !taken || error_set(error, "the name \"%s\" is taken; rename the uniform", name);
}

static bool note_uniform(struct glsl *glsl, const char *name, enum glsl_scalar scalar, int count,
                         struct error *error)
{
	if (!check_name(name, error))
		return false;
	if (count < 1 || count > MAX_UNIFORM_NUMBERS)
		return error_set(error, "the uniform \"%s\" must hold from 1 to %d numbers", name,
		                 MAX_UNIFORM_NUMBERS);
	if (scalar == GLSL_SAMPLER && (count > 1 || ++glsl->sampler_count > MAX_SHADER_TEXTURES))
		return error_set(error, "a shader has at most %d samplers, and no arrays of them",
		                 MAX_SHADER_TEXTURES);
	if (glsl->uniform_count == MAX_UNIFORMS)
		return error_set(error, "a shader has at most %d uniforms", MAX_UNIFORMS);
	struct glsl_uniform *uniform = &glsl->uniforms[glsl->uniform_count++];
	*uniform = (struct glsl_uniform){ .scalar = scalar, .count = count };
	memcpy(uniform->name, name, strlen(name));
	return true;
}

/* Of a number, or of a name that `#define N 4` or `const int N = 4` gave one. Otherwise 0. */
static int array_length(const struct glsl *glsl, struct token length)
{
	if (!is(next(length), "]"))
		return 0;
	if (!strchr(DIGITS, *length.at)) {
		struct token first = token_from(glsl->code);
		while (!is_same(first, length))
			first = next(first);
		length = is(next(first), "=") ? next(next(first)) : next(first);
	}
	return (int)CLAMP(strtol(length.at, NULL, 0), 0, MAX_UNIFORM_NUMBERS + 1);
}

static bool is_given(struct token name, const struct glsl_type *type)
{
	return (is(name, "time") && strcmp(type->name, "float") == 0) ||
	       (is(name, "size") && strcmp(type->name, "vec2") == 0);
}

/* Reads `name` or `name[length]`, and moves `token` past it. */
static bool read_declarator(struct glsl *glsl, const struct glsl_type *type, struct token *token,
                            struct error *error)
{
	struct token name = *token, after = next(name);
	bool is_array = is(after, "[");
	*token = is_array ? next(next(next(after))) : after;
	if (!is_array && is_given(name, type)) {
		/* The declaration stays, under a name that nothing uses. */
		memcpy(name.at, is(name, "time") ? "ss_t" : "ss_s", name.length);
		return true;
	}

	char *text = xasprintf("%.*s", (int)name.length, name.at);
	bool ok = glsl_find_uniform(glsl, text); /* as on both sides of an #else */
	if (!ok) {
		int length = is_array ? array_length(glsl, next(after)) : 1;
		ok = length ? note_uniform(glsl, text, type->scalar, type->count * length, error)
		            : error_set(error, "give the length of \"%s\" as a plain number", text);
	}
	free(text);
	return ok;
}

static bool read_declaration(struct glsl *glsl, struct token token, struct error *error)
{
	if (is_precision(token))
		token = next(token);
	const struct glsl_type *type = types;
	while (!is(token, type->name))
		if (++type == types + LENGTH(types))
			return error_set(error,
			                 "a uniform is a scalar, a vector, a matrix, an array of "
			                 "them or a sampler2D, not \"%.*s\"",
			                 (int)token.length, token.at);
	do {
		token = next(token);
		if (!read_declarator(glsl, type, &token, error))
			return false;
	} while (is(token, ","));
	return true;
}

/* The version and the precision are settled before the client's text begins. */
static bool read_statement(struct glsl *glsl, struct token token, struct error *error)
{
	if (is(token, "uniform"))
		return read_declaration(glsl, next(token), error);
	if (is(token, "precision") && is_precision(next(token))) {
		struct token end = next(next(next(token)));
		if (is(end, ";"))
			erase(token, end);
	} else if (is(token, "#") && is(next(token), "version")) {
		if (!is(next(next(token)), "100"))
			return error_set(error, "the language is GLSL ES 1.00; remove #version");
		erase(token, next(next(token)));
	} else if (is(token, "#") && is(next(token), "extension")) {
		return error_set(error, "extensions are not on every GPU; remove #extension");
	}
	return true;
}

bool glsl_init(struct glsl *glsl, const char *text, struct error *error)
{
	*glsl = (struct glsl){ 0 };
	if (strlen(text) > MAX_CODE_SIZE)
		return error_set(error, "the code may be at most %d KiB long", MAX_CODE_SIZE >> 10);
	glsl->code = text_with_plain_line_ends(text);
	glsl->declarations = xstrdup("");
	for (struct token token = token_from(glsl->code); token.length; token = next(token))
		if (!read_statement(glsl, token, error))
			return error_prefix(error, "line %d", line_number_at(glsl->code, token.at));
	return true;
}

void glsl_finish(struct glsl *glsl)
{
	free(glsl->code);
	free(glsl->declarations);
}

bool glsl_add_uniform(struct glsl *glsl, const char *name, enum glsl_scalar scalar, int count,
                      struct error *error)
{
	if (!note_uniform(glsl, name, scalar, count, error))
		return false;
	const struct glsl_type *type = types, *end = types + LENGTH(types);
	while (type < end && (type->scalar != scalar || type->count != count))
		type++;
	char *before = glsl->declarations;
	glsl->declarations = type < end
	                             ? xasprintf("%suniform %s %s;\n", before, type->name, name)
	                             : xasprintf("%suniform float %s[%d];\n", before, name, count);
	free(before);
	return true;
}

bool glsl_mentions(const struct glsl *glsl, const char *name)
{
	struct token token = token_from(glsl->code);
	while (token.length && !is(token, name))
		token = next(token);
	return token.length;
}
