#include "client/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/json_text.h"
#include "client/frame_format.h"

/* Lower numbers are the program's. */
#define FIRST_NUMBER 1000000
/* What is kept of buffers that are free, in case their size is wanted again. */
#define MAX_SPARES 32
#define MAX_SPARE_BYTES (32 << 20)
/* The daemon goes on showing one that is no longer shared. */
#define MAX_BUSY 96

struct pool_buffer {
	struct list link;
	int number, width, height;
	const struct frame_format *format;
	void *pixels;
	size_t size;
	bool is_busy;
};

static void destroy(struct pool_buffer *buffer)
{
	list_remove(&buffer->link);
	munmap(buffer->pixels, buffer->size);
	free(buffer);
}

void pool_init(struct pool *pool)
{
	*pool = (struct pool){ .last_number = FIRST_NUMBER - 1 };
	list_init(&pool->buffers);
}

void pool_clear(struct pool *pool)
{
	list_for_each_safe(struct pool_buffer, buffer, &pool->buffers, link)
		destroy(buffer);
	pool_init(pool);
}

bool pool_take_event(void *data, const json_t *event)
{
	struct pool *pool = data;
	json_int_t number =
		json_integer_value(json_object_get(json_object_get(event, "params"), "buffer"));
	if (strcmp(json_string_value(json_object_get(event, "method")), "buffer_free") != 0)
		return false;
	list_for_each(struct pool_buffer, buffer, &pool->buffers, link)
		buffer->is_busy &= buffer->number != number;
	return number >= FIRST_NUMBER;
}

static void trim(struct scanstage *client)
{
	size_t busy = 0, spares = 0, bytes = 0;
	list_for_each_safe(struct pool_buffer, buffer, &client_pool(client)->buffers, link) {
		bytes += buffer->is_busy ? 0 : buffer->size;
		if (buffer->is_busy ? ++busy <= MAX_BUSY
		                    : ++spares <= MAX_SPARES && bytes <= MAX_SPARE_BYTES)
			continue;
		char params[32];
		snprintf(params, sizeof(params), "{\"buffer\":%d}", buffer->number);
		destroy(buffer);
		scanstage_notify(client, "unshare", params);
	}
}

static enum scanstage_status share(struct scanstage *client, struct pool_buffer *buffer)
{
	int file = memfd_create("scanstage-frame", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (file < 0 || ftruncate(file, (off_t)buffer->size) < 0 ||
	    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK) < 0 ||
	    (buffer->pixels = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, file,
	                           0)) == MAP_FAILED) {
		error_format(client_error(client), "cannot make a buffer: %s", strerror(errno));
		if (file >= 0)
			close(file);
		return SCANSTAGE_INVALID;
	}
	char *params =
		xasprintf("{\"buffer\":%d,\"width\":%d,\"height\":%d,\"format\":\"%s\",\"palette_"
	                  "offset\":%d}",
	                  buffer->number, buffer->width, buffer->height, buffer->format->shared,
	                  buffer->format->has_palette ? buffer->width * buffer->height : -1);
	enum scanstage_status status = scanstage_share(client, file, params);
	free(params);
	close(file);
	if (status != SCANSTAGE_OK)
		munmap(buffer->pixels, buffer->size);
	return status;
}

static bool suits(const struct pool_buffer *buffer, const struct frame_format *format, int width,
                  int height)
{
	return buffer->format == format && buffer->width == width && buffer->height == height;
}

/* Makes a free buffer the borrowed one. It never waits for one, since the daemon holds so few. */
static enum scanstage_status borrow(struct scanstage *client, const struct frame_format *format,
                                    int width, int height)
{
	struct pool *pool = client_pool(client);
	pool->borrowed = NULL;
	list_for_each(struct pool_buffer, buffer, &pool->buffers, link) {
		if (!buffer->is_busy && suits(buffer, format, width, height)) {
			pool->borrowed = buffer;
			return SCANSTAGE_OK;
		}
	}
	trim(client);
	struct pool_buffer made = { .number = ++pool->last_number,
		                    .width = width,
		                    .height = height,
		                    .format = format,
		                    .size = frame_shared_size(format, width, height) };
	enum scanstage_status status = share(client, &made);
	if (status != SCANSTAGE_OK)
		return status;
	pool->borrowed = xcalloc(1, sizeof(made));
	*pool->borrowed = made;
	list_insert_after(&pool->buffers, &pool->borrowed->link);
	return SCANSTAGE_OK;
}

enum scanstage_status scanstage_borrow_pixels(struct scanstage *client, int width, int height,
                                              const char *format, void **pixels)
{
	*pixels = NULL;
	const struct frame_format *found =
		frame_format_find(format, width, height, client_error(client));
	if (found && found->order)
		error_format(client_error(client), "%s is converted as it is copied; borrow %s",
		             format, found->shared);
	if (!found || found->order)
		return SCANSTAGE_INVALID;
	enum scanstage_status status = borrow(client, found, width, height);
	if (status == SCANSTAGE_OK)
		*pixels = client_pool(client)->borrowed->pixels;
	return status;
}

/* Leaves the frame in the borrowed buffer. */
static enum scanstage_status fill(struct scanstage *client, const void *pixels, int width,
                                  int height, size_t stride, const char *name)
{
	struct pool *pool = client_pool(client);
	struct error *error = client_error(client);
	const struct frame_format *format = frame_format_find(name, width, height, error);
	if (!format || !frame_check_stride(format, width, stride, error))
		return SCANSTAGE_INVALID;
	if (pool->borrowed && pool->borrowed->pixels == pixels) {
		if (suits(pool->borrowed, format, width, height) &&
		    stride <= (size_t)width * (size_t)format->bytes)
			return SCANSTAGE_OK;
		error_format(error, "the pixels were borrowed with another size or format");
		return SCANSTAGE_INVALID;
	}
	enum scanstage_status status = borrow(client, format, width, height);
	if (status == SCANSTAGE_OK)
		frame_copy(format, client_pool(client)->borrowed->pixels, pixels, width, height,
		           stride);
	return status;
}

static enum scanstage_status present(struct scanstage *client, const char *path, bool queues)
{
	struct pool *pool = client_pool(client);
	struct pool_buffer *buffer = pool->borrowed;
	pool->borrowed = NULL;
	json_t *params = json_pack("{ss si so*}", "path", path, "buffer", buffer->number, "queue",
	                           queues ? json_true() : NULL);
	if (!params) {
		error_format(client_error(client), "\"path\" is not UTF-8 text");
		return SCANSTAGE_INVALID;
	}
	list_remove(&buffer->link);
	list_insert_after(&pool->buffers, &buffer->link);
	char *text = json_write(params, JSON_EXACT);
	buffer->is_busy = true; /* first, since it may be free again before the answer comes */
	enum scanstage_status status = scanstage_call(client, "present", text, NULL);
	buffer->is_busy &= status == SCANSTAGE_OK || status == SCANSTAGE_UNREACHABLE;
	free(text);
	json_decref(params);
	return status;
}

enum scanstage_status scanstage_present(struct scanstage *client, const char *path,
                                        const void *pixels, int width, int height, size_t stride,
                                        const char *format)
{
	enum scanstage_status status = fill(client, pixels, width, height, stride, format);
	return status == SCANSTAGE_OK ? present(client, path, false) : status;
}

enum scanstage_status scanstage_present_queued(struct scanstage *client, const char *path,
                                               const void *pixels, int width, int height,
                                               size_t stride, const char *format)
{
	enum scanstage_status status = fill(client, pixels, width, height, stride, format);
	return status == SCANSTAGE_OK ? present(client, path, true) : status;
}
