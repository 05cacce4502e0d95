#include "builder/refresh.h"

#include "builder/builder.h"
#include "builder/maps.h"
#include "scene/animation/autoplay.h"
#include "server/value.h"
#include "text/font.h"

/*
 * The value as a client would set it, or NULL unless its files are in `paths`. Of a list of
 * pictures, only the first is sure to have been asked for.
 */
static json_t *spell_files(const struct file_value *first, bool are_fonts, const json_t *paths)
{
	for (const struct file_value *file = first; file; file = are_fonts ? file->fallback : NULL)
		if (!file->path ||
		    (!json_object_get(paths, file->path) &&
		     !(are_fonts && file->content && font_from_resource(file->content)->is_named)))
			return NULL;
	if (!first->fallback)
		return path_to_json(first->path);
	json_t *list = json_array();
	for (const struct file_value *file = first; file; file = file->fallback)
		json_array_append_new(list, path_to_json(file->path));
	return list;
}

static bool refresh_property(struct transaction *transaction, struct object *object,
                             const struct property *property, const json_t *paths)
{
	struct file_value old = property_read(property, object).file; /* the journal keeps it */
	json_t *value = spell_files(&old, property->asset == ASSET_FONT, paths);
	if (!value)
		return true;
	json_t *json = json_pack("{so}", property->name, value);
	bool ok = build_set(transaction, object, json, (const struct property[]){ { 0 } });
	json_decref(json);
	if (ok && property->asset == ASSET_MAP)
		map_copy_edits(property_read(property, object).file.content, old.content);
	return ok;
}

bool refresh_files(struct transaction *transaction, struct object *object, const json_t *paths)
{
	for (const struct property *const *table = object->type->tables; *table; table++)
		property_for_each(property, *table)
			if (property_takes_file(property) &&
			    !refresh_property(transaction, object, property, paths))
				return false;
	list_for_each_safe(struct object, effect, &object->effects, link) {
		const struct list *before = effect->link.prev;
		if (!refresh_files(transaction, effect, paths))
			return false;
		/* A shader's new text makes it a new object. */
		if (!effect->parent)
			autoplay_inherit(CONTAINER_OF(before->next, struct object, link), effect);
	}
	list_for_each(struct object, child, &object->children, link)
		if (!refresh_files(transaction, child, paths))
			return false;
	return true;
}
