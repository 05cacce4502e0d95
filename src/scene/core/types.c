#include <string.h>

#include "base/suggest.h"
#include "scene/core/camera.h"
#include "scene/core/node.h"
#include "scene/core/stage.h"
#include "scene/effects/effect.h"
#include "scene/effects/own_effect.h"
#include "scene/effects/preset_effect.h"
#include "scene/nodes/light3d.h"
#include "scene/nodes/mesh.h"
#include "scene/nodes/particles.h"
#include "scene/nodes/qr.h"
#include "scene/nodes/sprite.h"
#include "scene/nodes/surface.h"
#include "scene/nodes/text.h"
#include "scene/nodes/tilemap.h"
#include "scene/nodes/trail.h"
#include "scene/nodes/video.h"

const struct object_type *object_type_at(size_t index)
{
	static const struct object_type *const types[] = {
		&stage_type,         &group_type.base,    &rect_type.base,      &sprite_type.base,
		&text_type.base,     &tilemap_type.base,  &particles_type.base, &light_type.base,
		&video_type.base,    &surface_type.base,  &qr_type.base,        &trail_type.base,
		&mesh_type.base,     &light3d_type.base,  &camera2d_type.base,  &camera3d_type.base,
		&shader_effect.base, &preset_effect.base,
	};
	if (index < LENGTH(types))
		return types[index];
	return (const struct object_type *)builtin_effect(index - LENGTH(types));
}

const struct object_type *object_type_find(const char *name, struct error *error)
{
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++)
		if (strcmp(type->name, name) == 0)
			return type;

	struct suggestion suggestion = { .typed = name };
	for (size_t i = 0; (type = object_type_at(i)); i++)
		suggestion_offer(&suggestion, type->name);
	error_format(error, "no type \"%s\"", name);
	suggestion_append(&suggestion, error);
	return NULL;
}

void object_type_refuse_key(const struct object_type *type, const struct property *other_keys,
                            const char *name, struct error *error)
{
	const struct property *tables[1 + LENGTH(type->tables)] = { other_keys };
	memcpy((void *)(tables + 1), (const void *)type->tables, sizeof(type->tables));
	error_format(error, "no property \"%s\" on %s %s", name,
	             strchr("aeiou", *type->name) ? "an" : "a", type->name);
	property_suggest(other_keys ? tables : type->tables, name, error);
}

const struct property *object_type_property(const struct object_type *type, const char *name,
                                            struct error *error)
{
	const struct property *property = property_find_in(type->tables, name);
	if (!property)
		object_type_refuse_key(type, NULL, name, error);
	return property;
}
