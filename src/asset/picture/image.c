/*
 * A sprite's photograph is stored only as large as it is drawn. It keeps a copy of its file, so it
 * can be decoded larger whatever becomes of that, or of the client that handed it over.
 */
#include <limits.h>
#include <math.h>

#include "asset/picture/picture.h"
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
	bool is_guess;     /* a drawing that no frame has yet given its size */
	int64_t failed_at; /* 0 unless the last try did */

	/* While it is busy, the worker owns the rest. */
	bool is_busy;
	struct task task;
	int width;            /* 0 for every pixel */
	size_t texture_bytes; /* without room for which it would be of no use */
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
	struct error ignored;
	if (memory_reserve(&task->claim, original->texture_bytes, &ignored))
		original->larger = decode_copy(original, input, &ignored);
}

/* It grows further only to become exact. Either side may have been rounded down. */
static bool is_at_limit(const struct image *image)
{
	return (int64_t)(image->stored_width + 1) * (image->stored_height + 1) > MAX_STORED_PIXELS;
}

/* The file is kept for as long as the image could grow. */
static void keep_or_release(struct original *original)
{
	struct image *image = original->image;
	bool is_done =
		(image->stored_width == image->width && image->stored_height == image->height) ||
		(is_at_limit(image) && !image_can_be_exact(image));
	if (is_done && !original->base.is_drawing) {
		image->original = NULL;
		release(&original->base);
	} else {
		image->resource.bytes += original->file.size;
	}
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
	original->is_guess = false;
	keep_or_release(original);
	asset_loader_recount(loader);
}

static enum image_detail enlarge(struct image_original *base, int width)
{
	struct original *original = CONTAINER_OF(base, struct original, base);
	const struct image *image = original->image;
	if (base->is_drawing && width <= image->stored_width
	            ? !original->is_guess || width == image->stored_width
	            : width && is_at_limit(image))
		return DETAIL_ENOUGH;
	if (!original->is_busy &&
	    (!original->failed_at || monotonic_now() - original->failed_at > RETRY_AFTER)) {
		original->is_busy = true;
		int least = original->is_guess ? 0 : (int)(image->stored_width * LEAST_GROWTH);
		int most = base->is_drawing ? INT_MAX : image->width;
		original->width = width ? MAX(width, least) : 0;
		double area = pow(width ? MIN(original->width, most) : image->width, 2) *
		              image->height / image->width;
		original->texture_bytes =
			4 * (size_t)fmin(area, MAX_TEXTURE_SIZE * MAX_TEXTURE_SIZE);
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
	original->base = (struct image_original){ enlarge, release, picture_is_drawing(input) };
	original->is_guess = original->base.is_drawing;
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
	keep_or_release(original);
	return image;
}

/* So all sprites share a picture that is stored exactly, whatever their sizes. */
static void simplify(const struct asset_input *input, struct asset_query *query)
{
	if (query->photo_scale > 0 && !picture_is_photograph(input))
		*query = (struct asset_query){ .kind = query->kind, .path = query->path };
}

/* One that the helper reads keeps its query until it is decoded. */
static void simplify_quickly(const struct asset_input *input, struct asset_query *query)
{
	if (query->photo_scale > 0 && !picture_needs_helper(input))
		simplify(input, query);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct asset_query query = *input->query;
	if (query.photo_scale > 0 && picture_is_drawing(input))
		return (struct resource *)decode_photograph(input, error);
	struct asset_input simple = *input;
	simple.query = &query;
	simplify(input, &query); /* again, since the file may have changed */
	return (struct resource *)(query.photo_scale > 0 ? decode_photograph
	                                                 : picture_decode)(&simple, error);
}

static bool holds_file(const struct resource *content)
{
	const struct image *image = (const struct image *)content;
	return image->stream && image->stream->holds_file;
}

const struct asset_decoder image_decoder = { .simplify = simplify_quickly,
	                                     .is_slow = picture_is_slow,
	                                     .decode = decode,
	                                     .holds_file = holds_file };
