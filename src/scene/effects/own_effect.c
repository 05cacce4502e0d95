#include "scene/effects/own_effect.h"

#include <string.h>

#include "base/alloc.h"
#include "scene/effects/glsl_period.h"

#define MAX_FLOAT 1e30
#define MAX_INT (1 << 24) /* uniforms travel as floats */

const struct property own_effect_properties[] = {
	{ FIELD(struct own_effect, code), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "GLSL ES 1.00 that defines vec4 effect(vec2 uv)" },
	{ FIELD(struct own_effect, file), FILE_OF(ASSET_TEXT), .flags = PROPERTY_OPTIONAL,
	  .help = "A file that holds the code" },
	{ .name = "uniforms",
	  .type = PROPERTY_OBJECT,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_CHILDREN,
	  .help = "Numbers, booleans, lists and colours by name; each becomes a property" },
	{ .name = "textures",
	  .type = PROPERTY_OBJECT,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_CHILDREN,
	  .help = "A picture's file for each sampler2D, by name" },
	{ FIELD(struct own_effect, output), .type = PROPERTY_BOOLEAN,
	  .help = "On a stage or a camera: run last, at the output's resolution" },
	{ 0 },
};

static const struct property no_parameters[] = { { 0 } };

const struct effect_type shader_effect = {
	.base = { .name = "shader",
	          .help = "An effect that you write yourself",
	          .kind = OBJECT_EFFECT,
	          .size = sizeof(struct own_effect),
	          .tables = { no_parameters, own_effect_properties, effect_properties } },
	.is_own = true,
};

/* Those in use, by key. It holds no references. */
static struct table types;

static void destroy_type(struct resource *resource)
{
	struct own_effect_type *type = CONTAINER_OF(resource, struct own_effect_type, resource);
	table_remove(&types, type->key);
	if (types.count == 0)
		table_finish(&types);
	shader_finish(&type->effect.shader);
	glsl_finish(&type->glsl);
	free(type->key);
	free(type);
}

static struct property parameter_for(const struct glsl_uniform *uniform, size_t offset)
{
	struct property row = { .name = uniform->name, .offset = offset, .help = "A uniform" };
	if (uniform->scalar == GLSL_SAMPLER) {
		row.type = PROPERTY_FILE;
		row.asset = ASSET_IMAGE;
		row.flags = PROPERTY_OPTIONAL;
	} else if (uniform->is_color) {
		row.type = PROPERTY_COLOR;
	} else if (uniform->count == 1 && uniform->scalar == GLSL_BOOL) {
		row.type = PROPERTY_BOOLEAN;
	} else {
		row.type = uniform->count > 1            ? PROPERTY_NUMBERS
		           : uniform->scalar == GLSL_INT ? PROPERTY_INTEGER
		                                         : PROPERTY_NUMBER;
		row.count = uniform->count > 1 ? uniform->count : 0;
		row.max = uniform->scalar == GLSL_FLOAT ? MAX_FLOAT : MAX_INT;
		row.min = -row.max;
	}
	return row;
}

static struct own_effect_type *create_type(const struct glsl *glsl, char *key)
{
	size_t rows = (size_t)glsl->uniform_count + 1;
	struct own_effect_type *type = xcalloc(1, sizeof(*type) + rows * sizeof(struct property));
	type->resource = (struct resource){ .references = 1, .destroy = destroy_type };
	type->key = key;
	type->glsl = *glsl;
	type->effect = shader_effect;
	type->effect.shader = (struct shader){ .declarations = glsl->declarations,
		                               .code = glsl->code,
		                               .period = glsl_period(glsl),
		                               .passes = 1 };
	shader_init(&type->effect.shader);

	struct object_type *base = &type->effect.base;
	base->resource = &type->resource;
	base->tables[0] = type->parameters;
	for (int i = 0; i < glsl->uniform_count; i++) {
		type->parameters[i] = parameter_for(&type->glsl.uniforms[i], base->size);
		base->size += glsl->uniforms[i].scalar == GLSL_SAMPLER
		                      ? roundup(sizeof(struct file_value), sizeof(double))
		                      : (size_t)glsl->uniforms[i].count * sizeof(double);
	}
	table_put(&types, key, type);
	return type;
}

struct own_effect_type *own_effect_type_get(struct glsl *glsl)
{
	char colors[MAX_UNIFORMS + 1] = "";
	for (int i = 0; i < glsl->uniform_count; i++)
		colors[i] = glsl->uniforms[i].is_color ? '#' : '-';
	char *key = xasprintf("%s:%s:%s", colors, glsl->declarations, glsl->code);
	struct own_effect_type *type = table_get(&types, key);
	if (!type)
		return create_type(glsl, key);
	free(key);
	glsl_finish(glsl);
	resource_ref(&type->resource);
	return type;
}
