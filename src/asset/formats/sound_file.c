#include "asset/decoder.h"
#include "media/media.h"

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	return (struct resource *)media_open(input->descriptor, MEDIA_SOUND, input->cancelled,
	                                     error);
}

const struct asset_decoder sound_decoder = { .decode = decode, .never_cached = true };
