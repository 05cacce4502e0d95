/* The asset that says only that a file can be opened. */
#include "asset/decoder.h"
#include "base/alloc.h"

static void destroy(struct resource *resource)
{
	free(resource);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct resource *resource = xcalloc(1, sizeof(*resource));
	*resource = (struct resource){ .references = 1, .destroy = destroy };
	return resource;
}

const struct asset_decoder presence_decoder = { .decode = decode, .never_cached = true };
