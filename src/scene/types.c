#include <string.h>

#include "base/suggest.h"
#include "scene/camera.h"
#include "scene/node.h"
#include "scene/sprite.h"
#include "scene/stage.h"

const struct object_type *const object_types[] = {
	&stage_type,      &group_type.base,    &rect_type.base,     &sprite_type.base,
	&light_type.base, &camera2d_type.base, &camera3d_type.base, NULL,
};

const struct object_type *object_type_find(const char *name, struct error *error)
{
	for (const struct object_type *const *type = object_types; *type; type++)
		if (strcmp((*type)->name, name) == 0)
			return *type;

	struct suggestion suggestion = { .typed = name };
	for (const struct object_type *const *type = object_types; *type; type++)
		suggestion_offer(&suggestion, (*type)->name);
	error_format(error, "no type \"%s\"", name);
	suggestion_append(&suggestion, error);
	return NULL;
}

const struct property *object_type_property(const struct object_type *type, const char *name,
                                            struct error *error)
{
	const struct property *property = property_find_in(type->tables, name);
	if (!property) {
		error_format(error, "no property \"%s\" on a %s", name, type->name);
		property_suggest(type->tables, name, error);
	}
	return property;
}
