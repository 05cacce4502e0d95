#include "draw/palette.h"

#include "base/alloc.h"

static void destroy(struct resource *resource)
{
	struct palette *palette = palette_from_resource(resource);
	attachments_finish(&palette->attachments);
	free(palette);
}

struct palette *palette_create(void)
{
	struct palette *palette = xcalloc(1, sizeof(*palette));
	palette->resource =
		(struct resource){ .references = 1, .bytes = sizeof(*palette), .destroy = destroy };
	attachments_init(&palette->attachments);
	return palette;
}
