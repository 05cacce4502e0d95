#include "command/sprites.h"

#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "command/allowance.h"
#include "command/events.h"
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

bool sprites_read_atlas(struct request *request, struct file_value *file)
{
	struct error *error = &request->error;
	struct resource *content, *image;
	struct asset_query query = { .kind = ASSET_SHEET, .path = file->path };
	if (!request_files_get(&request->files, &query, &content, error))
		return false;
	if (!content)
		return true;

	struct sheet *sheet = (struct sheet *)content;
	char *path = path_of_picture(file->path, sheet->image_path);
	query = (struct asset_query){ .kind = ASSET_IMAGE, .path = path };
	bool ok = request_files_get(&request->files, &query, &image, error) &&
	          (!sheet->has_plain_frame ||
	           request_may_draw(request, path, image_from_resource(image)));
	free(path);
	if (ok && image) {
		file->content =
			(struct resource *)sheet_art_get(sheet, image_from_resource(image), error);
		ok = file->content;
	}
	return ok || error_prefix(error, "%s", file->path);
}

void sprites_listen(struct request *request, struct object *object)
{
	if (object->type != &sprite_type.base)
		return;
	struct playback *playback = &((struct sprite *)object)->playback;
	playback->done = events_animation_done;
	playback->data = request->server;
}
