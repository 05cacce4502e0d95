#include "scene/effects/preset_effect.h"

#include <inttypes.h>
#include <stdio.h>

const struct property preset_effect_properties[] = {
	{ FIELD(struct preset_effect, file), FILE_OF(ASSET_SHADER), .flags = PROPERTY_OPTIONAL,
	  .help = "A .glslp or a .glsl; each #pragma parameter becomes a property" },
	{ 0 },
};

static const struct property no_parameters[] = { { 0 } };

const struct effect_type preset_effect = {
	.base = { .name = "preset",
	          .help = "Runs one of RetroArch's GLSL shaders on the whole output",
	          .kind = OBJECT_EFFECT,
	          .size = sizeof(struct preset_effect),
	          .tables = { no_parameters, preset_effect_properties, effect_properties } },
	.shader.whole_output = true,
	.is_own = true,
};

/* Those in use, by key. It holds no references. */
static struct table types;

static void destroy_type(struct resource *resource)
{
	struct preset_effect_type *type =
		CONTAINER_OF(resource, struct preset_effect_type, resource);
	table_remove(&types, type->key);
	if (types.count == 0)
		table_finish(&types);
	shader_finish(&type->effect.shader);
	preset_finish(&type->preset);
	free(type);
}

struct preset_effect_type *preset_effect_type_get(struct preset *preset, uint64_t hash)
{
	size_t count = preset->parameters.count;
	struct preset_effect_type *type =
		xcalloc(1, sizeof(*type) + (count + 1) * sizeof(struct property));
	snprintf(type->key, sizeof(type->key), "%016" PRIx64, hash);
	struct preset_effect_type *known = table_get(&types, type->key);
	if (known) {
		free(type);
		preset_finish(preset);
		resource_ref(&known->resource);
		return known;
	}
	type->resource = (struct resource){ .references = 1, .destroy = destroy_type };
	type->preset = *preset;
	type->effect = preset_effect;
	type->effect.shader.preset = &type->preset;
	shader_init(&type->effect.shader);

	struct object_type *base = &type->effect.base;
	base->resource = &type->resource;
	base->tables[0] = type->parameters;
	for (size_t i = 0; i < count; i++, base->size += sizeof(double)) {
		const struct preset_parameter *from = &preset->parameters.items[i];
		type->parameters[i] = (struct property){ .name = from->name,
			                                 .offset = base->size,
			                                 NUMBER(from->min, from->max),
			                                 .initial = { from->initial },
			                                 .help = "A parameter of the preset" };
	}
	table_put(&types, type->key, type);
	return type;
}
