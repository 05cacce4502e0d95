#include "asset/picture/picture.h"
#include "base/alloc.h"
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
	image_add_frame(image, image, media->duration);
	return &image->resource;
}

static bool is_slow(const struct asset_input *input)
{
	return true;
}

/* It holds its file open, which must not keep a USB stick mounted once it is out of use. */
const struct asset_decoder video_decoder = { .is_slow = is_slow,
	                                     .decode = decode,
	                                     .never_cached = true };

static void choose_kind(const struct asset_input *input, struct asset_query *query)
{
	if (picture_is_video(input))
		*query = (struct asset_query){ .kind = ASSET_VIDEO, .path = query->path };
	else
		query->kind = ASSET_IMAGE;
}

const struct asset_decoder slide_decoder = { .simplify = choose_kind };
