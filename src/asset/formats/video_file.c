#include "asset/decoder.h"
#include "base/alloc.h"
#include "draw/image.h"
#include "media/media.h"

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct media *media = media_open(input->descriptor, MEDIA_VIDEO, input->cancelled, error);
	if (!media)
		return NULL;
	struct image *image = image_from_buffer(media->first_frame, media->width, media->height);
	image->video = &media->resource;
	image->path = xstrdup(input->query->path);
	image->is_lossy = true;
	return &image->resource;
}

/* It holds its file open, which must not keep a USB stick mounted once it is out of use. */
const struct asset_decoder video_decoder = { .decode = decode, .never_cached = true };
