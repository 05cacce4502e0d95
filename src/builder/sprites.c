#include "builder/sprites.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/path.h"
#include "builder/animation.h"
#include "builder/gpu.h"
#include "builder/quota.h"
#include "builder/source.h"
#include "scene/nodes/sprite_frame.h"
#include "scene/nodes/surface.h"

/* One that starts from nothing is about to grow. */
#define LEAST_SIDE 64
#define LEAST_SCALE (1.0 / 32)

static double number_or(const json_t *json, double otherwise)
{
	return json_is_number(json) ? json_number_value(json) : json ? NAN : otherwise;
}

static double scale_of(const struct node *node, const json_t *json)
{
	if (json_is_array(json))
		return fmax(fabs(number_or(json_array_get(json, 0), 1)),
		            fabs(number_or(json_array_get(json, 1), 1)));
	return fabs(number_or(json, fmax(fabs(node->scale[0]), fabs(node->scale[1]))));
}

/* Up to three binary digits, so that sprites of much the same size share a picture. */
static double round_up(double size)
{
	int exponent;
	double fraction = frexp(size, &exponent);
	return ldexp(ceil(fraction * 8) / 8, exponent);
}

static int side_for(double size)
{
	return isnan(size) ? 0 : (int)round_up(CLAMP(size, LEAST_SIDE, MAX_COORDINATE));
}

static bool is_cut_up(const struct sprite *sprite, const json_t *settings)
{
	static const char *const keys[] = { "grid",   "frame",   "clips", "slice",
		                            "repeat", "palette", "cycle" };
	for (size_t i = 0; i < LENGTH(keys); i++)
		if (json_object_get(settings, keys[i]))
			return true;
	return !isnan(sprite->grid[0]) || !frame_is_unset(&sprite->frame) || sprite->clips ||
	       !isnan(sprite->slice[0]) || sprite->repeat;
}

static bool fills_box(const struct sprite *sprite, const json_t *settings)
{
	const char *name = json_string_value(json_object_get(settings, "fit"));
	name = name ? name : fit_names[sprite->fit];
	return strcmp(name, fit_names[FIT_COVER]) == 0 || strcmp(name, fit_names[FIT_STRETCH]) == 0;
}

/* A first guess at how large it is drawn. Frames know better, and ask for more if need be. */
static struct asset_query query_for(const struct sprite *sprite, const json_t *settings)
{
	double scale = scale_of(&sprite->node, json_object_get(settings, "scale"));
	for (const struct object *group = sprite->node.object.parent;
	     group && group->type->kind == OBJECT_NODE; group = group->parent)
		scale *= scale_of((const struct node *)group, NULL);
	int width = side_for(scale * number_or(json_object_get(settings, "width"), sprite->width));
	int height =
		side_for(scale * number_or(json_object_get(settings, "height"), sprite->height));
	bool covers = !width || !height || fills_box(sprite, settings);
	if (width || height)
		return (struct asset_query){
			ASSET_IMAGE, NULL, width, height, .fit_covers = covers, .photo_scale = 1
		};
	return (struct asset_query){
		.kind = ASSET_IMAGE,
		.photo_scale = scale < 1 ? (float)round_up(fmax(scale, LEAST_SCALE)) : 1
	};
}

/* Stops at the first that has not failed, so that none is decoded for nothing. */
static bool read_first(struct transaction *transaction, struct asset_query query,
                       struct file_value *first)
{
	struct error *error = &transaction->error;
	for (struct file_value *file = first->fallback; file; file = file->fallback)
		build_locate_file(transaction, file);
	if (build_read_file_as(transaction, query, first))
		return true;
	for (struct file_value *file = first->fallback; file; file = file->fallback) {
		struct error earlier = *error;
		if (build_read_file_as(transaction, query, file)) {
			first->content = file->content;
			file->content = NULL;
			return true;
		}
		error_format(error, "%s; %s", earlier.message, error->message);
	}
	return false;
}

bool sprites_read_image(struct transaction *transaction, const struct object *object,
                        const json_t *settings, struct file_value *file)
{
	const struct sprite *sprite = (const struct sprite *)object;
	if (object->type != &sprite_type.base || is_cut_up(sprite, settings))
		return read_first(transaction, (struct asset_query){ .kind = ASSET_IMAGE }, file);
	return read_first(transaction, query_for(sprite, settings), file);
}

/* Aseprite once wrote the picture's whole path on the artist's machine, so that is cut off. */
static char *path_of_part(const char *atlas, const char *named)
{
	char *name = path_beside("", named);
	bool is_whole = name[0] == '/' ||
	                (isalpha((unsigned char)name[0]) && strncmp(name + 1, ":/", 2) == 0);
	char *path = path_beside(atlas, is_whole ? strrchr(name, '/') + 1 : name);
	free(name);
	return path;
}

static bool load_image(struct transaction *transaction, const char *path,
                       const struct sheet_page *page, struct resource **image)
{
	struct asset_query query = { .kind = ASSET_IMAGE, .path = path };
	return transaction_load(transaction, &query, image) &&
	       (!page->has_plain_frame ||
	        check_image(transaction, path, image_from_resource(*image)));
}

/* Fails with the error of a picture that is there, or else with that of the first name. */
static bool load_namesake(struct transaction *transaction, const char *atlas,
                          const struct sheet_page *page, struct resource **image)
{
	struct error *error = &transaction->error, first;
	for (size_t i = 0; i < LENGTH(namesake_extensions); i++) {
		char *path = path_with_extension(atlas, namesake_extensions[i]);
		bool ok = load_image(transaction, path, page, image);
		free(path);
		if (ok)
			return true;
		if (i == 0 || !strstr(error->message, strerror(ENOENT)))
			first = *error;
		if (!strstr(error->message, strerror(ENOENT)))
			break;
	}
	return error_set(error, "it names no \"image\", so it needs a picture of its own name: %s",
	                 first.message);
}

static bool add_page(struct transaction *transaction, struct sheet_parts *parts, const char *atlas,
                     const struct sheet_page *page)
{
	if (parts->images.count == MAX_SHEET_PAGES)
		return error_set(&transaction->error, "an atlas may have at most %d pages",
		                 MAX_SHEET_PAGES);
	struct resource *image;
	char *path = page->image_path ? path_of_part(atlas, page->image_path) : NULL;
	bool ok = path ? load_image(transaction, path, page, &image)
	               : load_namesake(transaction, atlas, page, &image);
	free(path);
	if (ok)
		*array_push(&parts->images) = image_from_resource(image);
	return ok;
}

/* A part that is still loading is NULL. */
static bool add_sheet(struct transaction *transaction, struct sheet_parts *parts, const char *path,
                      struct sheet *sheet)
{
	array_for_each(known, &parts->sheets)
		if (*known == sheet)
			return true;
	*array_push(&parts->sheets) = sheet;
	for (size_t i = 0; sheet && i < sheet->pages.count; i++)
		if (!add_page(transaction, parts, path, &sheet->pages.items[i]))
			return false;
	return true;
}

static bool add_related(struct transaction *transaction, struct sheet_parts *parts,
                        const char *atlas, const char *name)
{
	char *path = path_of_part(atlas, name);
	struct asset_query query = { .kind = ASSET_SHEET, .path = path };
	struct resource *sheet;
	bool ok = transaction_load(transaction, &query, &sheet) &&
	          (add_sheet(transaction, parts, path, (struct sheet *)sheet) ||
	           error_prefix(&transaction->error, "%s", path));
	free(path);
	return ok;
}

static bool assemble(struct transaction *transaction, const struct sheet_parts *parts,
                     struct resource **art)
{
	size_t bytes = 0;
	array_for_each(sheet, &parts->sheets) {
		if (!*sheet)
			return true;
		bytes += MIN((*sheet)->unpacked_bytes, SIZE_MAX / 2 - bytes);
	}
	array_for_each(image, &parts->images)
		if (!*image)
			return true;
	if (!parts->sheets.items[0]->art && !quota_has_memory(transaction, bytes))
		return false;
	*art = (struct resource *)sheet_art_get(parts, &transaction->error);
	return *art;
}

bool sprites_read_atlas(struct transaction *transaction, struct file_value *file)
{
	if (!build_read_file(transaction, ASSET_SHEET, file))
		return false;
	if (!file->content)
		return true;

	struct sheet *sheet = (struct sheet *)file->content;
	file->content = NULL;
	struct sheet_parts parts = { 0 };
	bool ok = add_sheet(transaction, &parts, file->path, sheet);
	array_for_each(name, &sheet->related)
		ok = ok && add_related(transaction, &parts, file->path, *name);
	ok = ok && assemble(transaction, &parts, &file->content);
	array_finish(&parts.sheets);
	array_finish(&parts.images);
	resource_unref((struct resource *)sheet);
	return ok || error_prefix(&transaction->error, "%s", file->path);
}

void sprites_listen(struct transaction *transaction, struct object *object)
{
	if (object->type != &sprite_type.base && object->type != &surface_type.base)
		return;
	struct playback *playback = &((struct sprite *)object)->playback;
	playback->done = publish_animation_done;
	playback->data = transaction->server;
}
