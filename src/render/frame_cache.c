#include "render/frame_cache.h"

#include "base/clock.h"
#include "base/log.h"
#include "output/buffer.h"

/* So that a transition's two stages, or the clips of a playlist, make no textures by turns. */
#define MAX_IDLE_FRAMES 2
/* The GPU is nearly always done by the next frame. If not, a later turn gives the buffer back. */
#define RELEASE_WAIT (10 * NS_PER_MS)
#define LAST_RELEASE_WAIT NS_PER_SECOND

/* An image can change while another context is current, so this calls no GL. */
static void detach(struct attachment *attachment)
{
	struct cached_frame *frame = CONTAINER_OF(attachment, struct cached_frame, attachment);
	const struct frame_cache *cache = attachment->owner;
	list_remove(&attachment->link);
	import_release(&frame->import, cache->egl, RELEASE_WAIT);
}

static bool is_free(const struct cached_frame *frame)
{
	return list_is_empty(&frame->attachment.link);
}

static bool is_settled(const struct frame_cache *cache, struct cached_frame *frame)
{
	return import_release(&frame->import, cache->egl, 0);
}

static void drop_textures(struct cached_frame *frame)
{
	texture_finish(&frame->planes.luma);
	texture_finish(&frame->planes.chroma);
	texture_finish(&frame->colors);
}

static void destroy_frame(struct cached_frame *frame)
{
	drop_textures(frame);
	list_remove(&frame->attachment.link);
	list_remove(&frame->link);
	free(frame);
}

void frame_cache_init(struct frame_cache *cache, const struct egl *egl, struct batch *batch)
{
	*cache = (struct frame_cache){ .egl = egl, .imports = import_is_supported(egl) };
	list_init(&cache->frames);
	converter_init(&cache->converter, batch);
}

void frame_cache_finish(struct frame_cache *cache)
{
	list_for_each_safe(struct cached_frame, frame, &cache->frames, link) {
		/* A GPU that has hung reads nothing more. */
		if (!import_release(&frame->import, cache->egl, LAST_RELEASE_WAIT))
			resource_unref(&frame->import.buffer->resource);
		destroy_frame(frame);
	}
	converter_finish(&cache->converter);
	array_finish(&cache->staging);
}

struct cached_frame *frame_cache_find(const struct frame_cache *cache, const struct image *image)
{
	struct attachment *known = attachment_find(&image->attachments, cache);
	return known ? CONTAINER_OF(known, struct cached_frame, attachment) : NULL;
}

/* What the last turn used may yet be wanted in this one, by its image or for its shape. */
static struct cached_frame *find_spare(struct frame_cache *cache, struct pixel_shape shape)
{
	struct cached_frame *other = NULL;
	list_for_each(struct cached_frame, frame, &cache->frames, link) {
		bool is_idle = cache->turn - frame->last_used > 1;
		if (!(is_idle || is_free(frame)) || !is_settled(cache, frame))
			continue;
		if (frame->shape.format == shape.format && frame->shape.width == shape.width &&
		    frame->shape.height == shape.height)
			return frame;
		other = is_idle ? frame : other;
	}
	if (other)
		drop_textures(other);
	return other;
}

static struct cached_frame *attach(struct frame_cache *cache, struct image *image)
{
	const struct pixel_buffer *buffer = image->buffer;
	struct pixel_shape shape = { buffer->format, buffer->width, buffer->height };
	struct cached_frame *frame = find_spare(cache, shape);
	if (frame) {
		list_remove(&frame->attachment.link);
	} else {
		frame = xcalloc(1, sizeof(*frame));
		frame->attachment = (struct attachment){ .owner = cache, .destroy = detach };
		list_init(&frame->link);
	}
	list_append(&image->attachments, &frame->attachment.link);
	frame->shape = shape;
	frame->has_planes = frame->has_colors = frame->is_refused = false;
	return frame;
}

static bool may_have(const struct texture *texture, int width, int height)
{
	return (texture->width == width && texture->height == height) ||
	       texture_is_affordable(width, height);
}

static bool make_target(struct texture *texture, const struct image *image)
{
	return may_have(texture, image->stored_width, image->stored_height) &&
	       texture_resize(texture, image->stored_width, image->stored_height) &&
	       texture_make_target(texture);
}

static bool upload(struct frame_cache *cache, struct cached_frame *frame, const struct image *image)
{
	const struct pixel_buffer *buffer = image->buffer;
	struct planes *planes = &frame->planes;
	if (pixel_buffer_is_yuv(buffer))
		return frame->has_planes = may_have(&planes->luma, buffer->width, buffer->height) &&
		                           texture_upload(&planes->luma,
		                                          unpack_luma(buffer, &cache->staging)) &&
		                           texture_upload(&planes->chroma,
		                                          unpack_chroma(buffer, &cache->staging));
	return frame->has_colors =
	               may_have(&frame->colors, image->stored_width, image->stored_height) &&
	               texture_upload(&frame->colors, unpack_colors(buffer, &cache->staging));
}

/* A Pi's GPU would tile the buffer again for each draw, so it is read only once. */
static bool import(struct frame_cache *cache, struct cached_frame *frame, const struct image *image,
                   struct error *error)
{
	struct pixel_buffer *buffer = image->buffer;
	if (!cache->imports || !buffer_format_fourcc(buffer->format))
		return error_set(error, "%s cannot import it", cache->egl->renderer);
	if (!make_target(&frame->colors, image))
		return error_set(error, "out of texture memory");
	GLuint texture = import_begin(cache->egl, buffer, error);
	if (!texture)
		return false;
	converter_run(&cache->converter,
	              pixel_buffer_is_opaque(buffer) ? CONVERT_EXTERNAL : CONVERT_EXTERNAL_ALPHA,
	              buffer, &(struct planes){ 0 }, &frame->colors);
	import_end(&frame->import, cache->egl, buffer, texture);
	return frame->has_colors = true;
}

bool frame_cache_uploads(const struct frame_cache *cache, const struct pixel_buffer *buffer)
{
	/* Only the CPU is sure to widen RGB565 exactly. */
	return buffer->data &&
	       (buffer->dma_buf < 0 || !cache->imports || buffer->format == BUFFER_RGB565 ||
	        !buffer_format_fourcc(buffer->format));
}

static bool fill(struct frame_cache *cache, struct cached_frame *frame, const struct image *image)
{
	const struct pixel_buffer *buffer = image->buffer;
	struct error error;
	if (frame_cache_uploads(cache, buffer))
		return upload(cache, frame, image);
	if (import(cache, frame, image, &error))
		return true;
	if (!cache->has_complained)
		log_error("%s%sa dma-buf of %dx%d with the modifier 0x%llx is %s: %s",
		          image->path ? image->path : "", image->path ? ": " : "", buffer->width,
		          buffer->height, (unsigned long long)buffer->modifier,
		          buffer->data ? "copied" : "left out", error.message);
	cache->has_complained = true;
	frame->is_refused = !buffer->data;
	return frame->is_refused || upload(cache, frame, image);
}

bool frame_cache_load(struct frame_cache *cache, struct image *image, bool takes_planes)
{
	struct cached_frame *frame = frame_cache_find(cache, image);
	if (!frame)
		frame = attach(cache, image);
	frame->last_used = cache->turn;
	list_remove(&frame->link);
	list_insert_after(&cache->frames, &frame->link);
	if (!frame->has_planes && !frame->has_colors && !frame->is_refused &&
	    !fill(cache, frame, image))
		return false;
	if (!frame->has_planes || frame->has_colors || takes_planes)
		return true;
	if (!make_target(&frame->colors, image))
		return false;
	converter_run(&cache->converter,
	              pixel_buffer_is_opaque(image->buffer) ? CONVERT_YUV : CONVERT_YUVA,
	              image->buffer, &frame->planes, &frame->colors);
	return frame->has_colors = true;
}

void frame_cache_trim(struct frame_cache *cache)
{
	int idle = 0;
	list_for_each_safe(struct cached_frame, frame, &cache->frames, link)
		if (frame->last_used != cache->turn && is_settled(cache, frame) &&
		    ++idle > MAX_IDLE_FRAMES)
			destroy_frame(frame);
	/* A list with no changing picture ends a run of complaints. */
	if (list_is_empty(&cache->frames) ||
	    CONTAINER_OF(cache->frames.next, struct cached_frame, link)->last_used != cache->turn) {
		cache->has_complained = false;
		array_finish(&cache->staging);
		cache->staging = (byte_array){ 0 };
	}
}

bool frame_cache_shed(struct frame_cache *cache, uint64_t age)
{
	size_t before = frame_cache_bytes(cache);
	list_for_each_safe(struct cached_frame, frame, &cache->frames, link)
		if (cache->turn - frame->last_used >= age && is_settled(cache, frame))
			destroy_frame(frame);
	return frame_cache_bytes(cache) < before;
}

size_t frame_cache_bytes(const struct frame_cache *cache)
{
	size_t bytes = 0;
	list_for_each(struct cached_frame, frame, &cache->frames, link)
		bytes += texture_bytes(&frame->planes.luma) + texture_bytes(&frame->planes.chroma) +
		         texture_bytes(&frame->colors);
	return bytes;
}
