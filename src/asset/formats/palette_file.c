/* Tells a palette's format by its content, since ".pal" alone stands for several. */
#include "asset/formats/palette_text.h"
#include "asset/formats/picture.h"
#include "asset/formats/text.h"

static bool read_text(struct palette *palette, const struct asset_input *input, struct error *error)
{
	struct resource *text = text_decoder.decode(input, error);
	if (!text)
		return error_prefix(error, PALETTE_FORMATS);
	bool ok = palette_parse(palette, text_from_resource(text), input->error_line, error);
	resource_unref(text);
	return ok;
}

static bool is_slow(const struct asset_input *input)
{
	return image_decoder.is_slow(input);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct palette *palette = palette_create();
	bool ok = picture_is_known(input) ? picture_read_colors(palette, input, error)
	                                  : read_text(palette, input, error);
	if (ok && (palette->count > 0 || error_set(error, "the palette has no colours")))
		return &palette->resource;
	resource_unref(&palette->resource);
	return NULL;
}

const struct asset_decoder palette_decoder = { .is_slow = is_slow, .decode = decode };
