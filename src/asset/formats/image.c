/*
 * A sprite's photograph is stored only as large as it is drawn. It keeps a copy of its file, so it
 * can be decoded larger whatever becomes of that, or of the client that handed it over.
 */
#include <limits.h>

#include "asset/formats/picture.h"
#include "asset/workers.h"
#include "base/clock.h"

/* So that one that keeps growing is decoded only a few times. */
#define LEAST_GROWTH 1.5
#define RETRY_AFTER (2 * NS_PER_SECOND)

struct original {
	struct image_original base;
	struct image *image; /* NULL once it has let go of this */
	struct asset_loader *loader;
	struct asset_bytes file;
	int64_t failed_at; /* 0 unless the last try did */

	/* While it is busy, the worker owns the rest. */
	bool is_busy;
	struct task task;
	int width;
	struct image *larger;
};

static struct image *decode_copy(const struct original *original, struct asset_input input,
                                 struct error *error)
{
	input.copy = original->file.data;
	input.size = (off_t)original->file.size;
	return picture_decode(&input, error);
}

static void release(struct image_original *base)
{
	struct original *original = CONTAINER_OF(base, struct original, base);
	original->image = NULL;
	if (original->is_busy) {
		workers_cancel(asset_loader_workers(original->loader), &original->task);
		return;
	}
	free(original->file.data);
	free(original);
}

static void run_enlarging(struct task *task)
{
	struct original *original = CONTAINER_OF(task, struct original, task);
	struct asset_query query = { .kind = ASSET_IMAGE,
		                     .path = "",
		                     .fit_width = original->width };
	struct asset_input input = { .query = &query,
		                     .cancelled = &task->cancelled,
		                     .claim = &task->claim };
	original->larger = decode_copy(original, input, &(struct error){ 0 });
}

static void finish_enlarging(struct task *task)
{
	struct original *original = CONTAINER_OF(task, struct original, task);
	struct asset_loader *loader = original->loader;
	struct image *image = original->image, *larger = original->larger;
	original->larger = NULL;
	original->is_busy = false;
	if (!image) {
		resource_unref((struct resource *)larger);
		release(&original->base);
		return;
	}
	original->failed_at = larger ? 0 : monotonic_now();
	if (!larger)
		return;

	image_enlarge(image, larger);
	if (image->stored_width < original->width || image->stored_width == image->width) {
		image->original = NULL; /* it is as large as it can be */
		release(&original->base);
	} else {
		image->resource.bytes += original->file.size;
	}
	asset_loader_recount(loader);
}

static enum image_detail enlarge(struct image_original *base, int width)
{
	struct original *original = CONTAINER_OF(base, struct original, base);
	if (!original->is_busy &&
	    (!original->failed_at || monotonic_now() - original->failed_at > RETRY_AFTER)) {
		original->is_busy = true;
		original->width = MAX(width, (int)(original->image->stored_width * LEAST_GROWTH));
		original->task = (struct task){ .run = run_enlarging,
			                        .finish = finish_enlarging,
			                        .owner = original->loader,
			                        .slow = true };
		workers_submit(asset_loader_workers(original->loader), &original->task);
	}
	return original->failed_at ? DETAIL_LACKING : DETAIL_COMING;
}

static struct image *decode_photograph(const struct asset_input *input, struct error *error)
{
	struct original *original = xcalloc(1, sizeof(*original));
	original->base = (struct image_original){ enlarge, release };
	original->loader = input->loader;
	struct image *image = asset_read_all(&original->file, input, "a picture", INT_MAX, error)
	                              ? decode_copy(original, *input, error)
	                              : NULL;
	if (!image) {
		release(&original->base);
		return NULL;
	}
	original->image = image;
	image->original = &original->base;
	image->resource.bytes += original->file.size;
	return image;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	if (input->query->photo_scale == 0)
		return (struct resource *)picture_decode(input, error);
	if (picture_is_photograph(input))
		return (struct resource *)decode_photograph(input, error);
	struct asset_input whole = *input;
	whole.query = &(struct asset_query){ .kind = ASSET_IMAGE, .path = input->query->path };
	return (struct resource *)picture_decode(&whole, error);
}

const struct asset_decoder image_decoder = { .is_slow = picture_is_slow, .decode = decode };
