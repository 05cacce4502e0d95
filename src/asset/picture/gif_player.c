/*
 * Decodes the frames of a long GIF as draw lists ask for them, one at a time on a worker. A frame
 * lasts only while a list holds it. Each is also a place from which decoding can go on, so sprites
 * that are at different frames each take one step at a time.
 */
#include "asset/picture/gif_player.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/picture/shrinker.h"
#include "asset/workers.h"
#include "base/alloc.h"
#include "base/clock.h"
#include "base/log.h"

/* A longer file is kept open instead. */
#define MAX_COPIED_GIF (2 << 20)
#define SLOW_SEEK_PIXELS 8e6
#define RETRY_AFTER (2 * NS_PER_SECOND)

/* A frame that is wanted. */
struct slot {
	struct resource resource;
	struct player *player; /* NULL once that has gone */
	int index;
	struct image *image;  /* NULL until it is decoded, and for the first frame */
	struct image *canvas; /* to go on from: at full size, and without a frame that is undone */
};

struct player {
	struct image_stream base;
	struct image *first; /* NULL once it has let go of this */
	struct asset_loader *loader;
	struct slot **slots; /* by index; NULL where none is wanted */
	struct slot *shown;  /* last, which is kept for when it comes back into view */
	int decoded;         /* the index that was decoded last */
	int64_t failed_at;   /* 0 unless the last try did */
	bool is_broken;      /* for good */
	bool awaits_file;    /* which has been written over, perhaps with the same GIF */

	/* These never change, so the worker may read them. */
	struct gif gif;
	int stored_width, stored_height;
	struct asset_bytes copy;
	int descriptor;
	off_t size;

	/* While there is a `target`, the worker owns the rest. */
	struct slot *target, *origin;
	struct task task;
	int start; /* the first frame to read */
	struct image *image, *canvas;
	struct timespec written_at; /* the file's, when it was last seen to be this GIF */
	bool is_damaged, is_overwritten;
	struct error error;
};

static void destroy_slot(struct resource *resource)
{
	struct slot *slot = (struct slot *)resource;
	struct player *player = slot->player;
	if (player)
		player->slots[slot->index] = NULL;
	if (player && slot->index == 0)
		attachments_finish(&player->first->attachments); /* its texture can go too */
	resource_unref((struct resource *)slot->image);
	resource_unref((struct resource *)slot->canvas);
	free(slot);
}

/* Returns a new reference. */
static struct slot *get_slot(struct player *player, int index)
{
	if (player->slots[index])
		return (struct slot *)resource_ref(&player->slots[index]->resource);
	struct slot *slot = player->slots[index] = xcalloc(1, sizeof(*slot));
	*slot = (struct slot){ { .references = 1, .destroy = destroy_slot },
		               player,
		               .index = index };
	return slot;
}

static bool is_ready(const struct slot *slot)
{
	return slot && (slot->image || slot->index == 0);
}

static bool is_missing(const struct slot *slot)
{
	return slot && !is_ready(slot);
}

/* A clear canvas if `original` is NULL. */
static struct image *copy_canvas(const struct gif *gif, const struct image *original)
{
	struct image *canvas = image_create(gif->width, gif->height);
	if (canvas)
		pages_populate(canvas->pixels, gif_canvas_bytes(gif));
	if (canvas && original)
		memcpy(canvas->pixels, original->pixels, gif_canvas_bytes(gif));
	return canvas;
}

static struct image *shrink(const struct image *canvas, int width, int height)
{
	struct image *image = image_create(width, height);
	if (!image)
		return NULL;
	image->width = canvas->width;
	image->height = canvas->height;
	struct shrinker *shrinker = shrinker_create(image, canvas->width, canvas->height, true);
	if (!shrinker) {
		resource_unref(&image->resource);
		return NULL;
	}
	struct picture_row row = { canvas->pixels, .step = 1, .count = canvas->width };
	for (; row.y < canvas->height; row.y++, row.pixels += 4 * (size_t)row.count)
		shrinker_add_row(shrinker, &row);
	shrinker_flush(shrinker);
	shrinker_destroy(shrinker);
	return image;
}

static struct color *colors_of(const struct image *image)
{
	return (struct color *)image->pixels;
}

/* Returns false if the file is damaged. Without memory, it leaves no `image`. */
static bool paint_target(struct player *player, struct gif_stream *stream)
{
	const struct gif *gif = &player->gif;
	int target = player->target->index;
	struct image *canvas = copy_canvas(gif, player->origin ? player->origin->canvas : NULL);
	player->canvas = canvas;
	if (!canvas)
		return true;
	if (player->origin)
		gif_dispose(gif, player->origin->index, colors_of(canvas));
	for (int i = player->start; i < target; i++) {
		int disposal = gif->frames.items[i].disposal;
		bool stays = disposal != DISPOSE_PREVIOUS && disposal != DISPOSE_BACKGROUND;
		if (stays && !gif_paint(gif, i, stream, colors_of(canvas)))
			return false;
		gif_dispose(gif, i, colors_of(canvas));
	}

	struct image *whole = gif->frames.items[target].disposal == DISPOSE_PREVIOUS
	                              ? copy_canvas(gif, canvas)
	                              : (struct image *)resource_ref(&canvas->resource);
	if (!whole)
		return true;
	bool ok = gif_paint(gif, target, stream, colors_of(whole));
	bool is_exact = player->stored_width == gif->width && player->stored_height == gif->height;
	if (ok)
		player->image =
			is_exact ? (struct image *)resource_ref(&whole->resource)
				 : shrink(whole, player->stored_width, player->stored_height);
	resource_unref(&whole->resource);
	return ok;
}

static bool is_untouched(const struct player *player, struct stat *now)
{
	return player->copy.data ||
	       (fstat(player->descriptor, now) == 0 && now->st_size == player->size &&
	        now->st_mtim.tv_sec == player->written_at.tv_sec &&
	        now->st_mtim.tv_nsec == player->written_at.tv_nsec);
}

/* To copy a folder again writes over each file with the same bytes. */
static bool is_same_gif(struct player *player, const struct asset_input *input)
{
	struct stat now = { 0 };
	if (is_untouched(player, &now))
		return true;
	struct gif gif = { 0 };
	bool is_same = now.st_size == player->size &&
	               gif_scan(&gif, input, false, &player->error) &&
	               gif.frames.count == player->gif.frames.count;
	for (size_t i = 0; is_same && i < gif.frames.count; i++)
		is_same = gif.frames.items[i].offset == player->gif.frames.items[i].offset;
	array_finish(&gif.frames);
	if (is_same)
		player->written_at = now.st_mtim;
	return is_same;
}

static void run_decode(struct task *task)
{
	struct player *player = CONTAINER_OF(task, struct player, task);
	struct error *error = &player->error;
	/* The canvas, perhaps another, and a smaller copy or a texture. */
	if (!memory_reserve(&task->claim, 3 * gif_canvas_bytes(&player->gif), error))
		return;
	struct asset_input input = { .descriptor = player->descriptor,
		                     .copy = player->copy.data,
		                     .size = player->size,
		                     .cancelled = &task->cancelled };
	player->is_overwritten = !is_same_gif(player, &input);
	if (player->is_overwritten)
		return;
	struct gif_stream stream;
	bool ok = gif_stream_init(&stream, &input, error) && paint_target(player, &stream);
	gif_stream_finish(&stream);
	player->is_overwritten = !is_untouched(player, &(struct stat){ 0 });
	player->is_damaged = !ok && !player->is_overwritten;
}

static void destroy_player(struct player *player)
{
	if (player->descriptor >= 0)
		close(player->descriptor);
	array_finish(&player->gif.frames);
	free(player->copy.data);
	free(player->slots);
	free(player);
}

static void decode_next(struct player *player);

static void finish_decode(struct task *task)
{
	struct player *player = CONTAINER_OF(task, struct player, task);
	struct slot *slot = player->target;
	if (player->first && player->is_overwritten) {
		if (!player->awaits_file)
			log_error("%s: the file has been written over; it stops playing",
			          player->first->path);
	} else if (player->first && player->is_damaged) {
		log_error("%s: %s; it stops playing", player->first->path, player->error.message);
		player->is_broken = true;
	} else if (player->first && player->image) {
		player->image->path = xstrdup(player->first->path);
		player->image->is_fleeting = true;
		SWAP(slot->image, player->image);
		SWAP(slot->canvas, player->canvas);
	}
	player->failed_at = slot->image ? 0 : monotonic_now();
	player->awaits_file = player->is_overwritten;
	player->decoded = slot->index;
	resource_unref((struct resource *)player->image);
	resource_unref((struct resource *)player->canvas);
	resource_unref((struct resource *)player->origin);
	resource_unref(&slot->resource);
	player->image = player->canvas = NULL;
	player->target = player->origin = NULL;
	if (player->first)
		decode_next(player);
	else
		destroy_player(player);
}

/* The first slot that passes `test`, going round by `step` from `index`; or NULL. */
static struct slot *find_slot(const struct player *player, int index, int step,
                              bool (*test)(const struct slot *slot))
{
	int count = (int)player->gif.frames.count;
	for (int i = 0; i < count; i++) {
		struct slot *slot = player->slots[(index + count + i * step) % count];
		if (test(slot))
			return slot;
	}
	return NULL;
}

/* It goes round the file, so that no sprite starves and each frame starts from the one before. */
static void decode_next(struct player *player)
{
	if (player->target || player->is_broken ||
	    (player->failed_at && monotonic_now() - player->failed_at < RETRY_AFTER))
		return;
	struct slot *target = find_slot(player, player->decoded, 1, is_missing);
	if (!target)
		return;
	player->target = get_slot(player, target->index);
	player->start = gif_find_start(&player->gif, target->index);
	struct slot *before = find_slot(player, target->index, -1, is_ready);
	if (before && before->canvas && before->index >= player->start &&
	    before->index < target->index) {
		player->origin = get_slot(player, before->index);
		player->start = before->index + 1;
	}
	double pixels =
		(target->index - player->start) * (double)player->gif.width * player->gif.height;
	player->task = (struct task){ .run = run_decode,
		                      .finish = finish_decode,
		                      .owner = player,
		                      .slow = pixels > SLOW_SEEK_PIXELS };
	workers_submit(asset_loader_workers(player->loader), &player->task);
}

/* Returns whether that frame has yet to be decoded. */
static bool hold(struct player *player, int index, resource_array *held)
{
	struct slot *slot = get_slot(player, index);
	*array_push(held) = &slot->resource;
	return is_missing(slot);
}

static struct image *image_of(const struct player *player, const struct slot *slot)
{
	return slot->image ? slot->image : player->first;
}

static enum image_detail cue_frame(struct image_stream *base, struct frame_cue cue,
                                   resource_array *held, struct image **image)
{
	struct player *player = CONTAINER_OF(base, struct player, base);
	if (player->is_broken) {
		*image = image_of(player, player->shown);
		return DETAIL_ENOUGH;
	}
	bool lacks = hold(player, cue.index, held);
	lacks |= hold(player, cue.next, held);
	if (cue.first)
		lacks |= hold(player, cue.first, held);
	/* A GIF decodes only forwards. With these to go on from, a step back takes a few frames. */
	for (int i = cue.is_backwards ? cue.next : 0; (i &= i - 1);)
		lacks |= hold(player, i, held);
	if (lacks)
		decode_next(player);

	struct slot *shown = find_slot(player, cue.index, cue.is_backwards ? 1 : -1, is_ready);
	hold(player, shown->index, held);
	resource_unref(&player->shown->resource);
	player->shown = get_slot(player, shown->index);
	*image = image_of(player, shown);
	if (shown->index == cue.index || player->awaits_file)
		return DETAIL_ENOUGH;
	/* Even if it comes too late, it is a step on the way. */
	if (player->target)
		hold(player, player->target->index, held);
	return player->failed_at ? DETAIL_LACKING : DETAIL_COMING;
}

static void release(struct image_stream *base)
{
	struct player *player = CONTAINER_OF(base, struct player, base);
	for (size_t i = 0; i < player->gif.frames.count; i++)
		if (player->slots[i])
			player->slots[i]->player = NULL;
	resource_unref(&player->shown->resource);
	player->first = NULL;
	if (player->target)
		workers_cancel(asset_loader_workers(player->loader), &player->task);
	else
		destroy_player(player);
}

static bool keep_file(struct player *player, const struct asset_input *input, struct error *error)
{
	player->size = input->size;
	if (input->size <= MAX_COPIED_GIF)
		return asset_read_all(&player->copy, input, "a GIF", MAX_COPIED_GIF, error);
	player->base.holds_file = true;
	player->descriptor = fcntl(input->descriptor, F_DUPFD_CLOEXEC, 0);
	struct stat file;
	if (player->descriptor < 0 || fstat(player->descriptor, &file) < 0)
		return error_set(error, "%s", strerror(errno));
	player->written_at = file.st_mtim;
	return true;
}

bool gif_player_attach(struct image *image, struct gif *gif, const struct asset_input *input,
                       struct error *error)
{
	struct player *player = xcalloc(1, sizeof(*player));
	*player = (struct player){
		.base = { .cue = cue_frame, .release = release },
		.first = image,
		.loader = input->loader,
		.slots = xcalloc(gif->frames.count, sizeof(struct slot *)),
		.gif = *gif,
		.stored_width = image->stored_width,
		.stored_height = image->stored_height,
		.descriptor = -1,
	};
	*gif = (struct gif){ 0 };
	player->shown = get_slot(player, 0);
	image->stream = &player->base;
	image->is_fleeting = true;
	image->plays = player->gif.plays;
	array_for_each(frame, &player->gif.frames)
		image_add_frame(image, image, frame->duration);
	bool ok = keep_file(player, input, error);
	image->resource.bytes += gif_canvas_bytes(&player->gif) + player->copy.size;
	return ok;
}
