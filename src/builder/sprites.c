#include "builder/sprites.h"

#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "builder/animation.h"
#include "builder/gpu.h"
#include "builder/quota.h"
#include "builder/source.h"
#include "scene/nodes/sprite.h"

/* Aseprite once wrote the picture's whole path on the artist's machine, so that is cut off. */
static char *path_of_picture(const char *atlas, const char *named)
{
	char *name = xstrdup(named);
	for (char *c = name; (c = strchr(c, '\\'));)
		*c = '/';
	bool is_whole = name[0] == '/' ||
	                (isalpha((unsigned char)name[0]) && strncmp(name + 1, ":/", 2) == 0);
	char *path = path_beside(atlas, is_whole ? strrchr(name, '/') + 1 : name);
	free(name);
	return path;
}

bool sprites_read_atlas(struct transaction *transaction, struct file_value *file)
{
	struct error *error = &transaction->error;
	if (!build_read_file(transaction, ASSET_SHEET, file))
		return false;
	if (!file->content)
		return true;

	struct sheet *sheet = (struct sheet *)file->content;
	struct resource *image;
	file->content = NULL;
	char *path = path_of_picture(file->path, sheet->image_path);
	struct asset_query query = { .kind = ASSET_IMAGE, .path = path };
	bool ok = transaction_load(transaction, &query, &image) &&
	          (!sheet->has_plain_frame ||
	           check_image(transaction, path, image_from_resource(image)));
	free(path);
	if (ok && image && !sheet->art)
		ok = quota_has_memory(transaction, sheet->unpacked_bytes);
	if (ok && image) {
		file->content =
			(struct resource *)sheet_art_get(sheet, image_from_resource(image), error);
		ok = file->content;
	}
	resource_unref((struct resource *)sheet);
	return ok || error_prefix(error, "%s", file->path);
}

void sprites_listen(struct transaction *transaction, struct object *object)
{
	if (object->type != &sprite_type.base)
		return;
	struct playback *playback = &((struct sprite *)object)->playback;
	playback->done = publish_animation_done;
	playback->data = transaction->server;
}
