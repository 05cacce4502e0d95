#include "server/shared_buffer.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "base/timer.h"
#include "server/shared_memory.h"

#define PALETTE_BYTES (4 * MAX_PALETTE_COLORS)

struct shared_buffer {
	struct list link;
	struct buffer_set *set; /* NULL once its client has let go of it */
	int number;
	struct shared_memory memory;
	struct pixel_buffer layout;
	int palette_offset;
	unsigned frames;
	bool was_presented; /* by a request that took effect, since it was last free */

	struct list waiters; /* transactions, for its fence */
	sd_event_source *fence, *timeout;
	bool has_timed_out;
};

struct shared_frame {
	struct pixel_buffer pixels;
	struct shared_buffer *buffer;
	const struct server *server;
	uint64_t journal_number;
};

static int presented_pixels;

static void end_wait(struct shared_buffer *buffer)
{
	buffer->fence = sd_event_source_disable_unref(buffer->fence);
	buffer->timeout = sd_event_source_disable_unref(buffer->timeout);
	transactions_wake(&buffer->waiters);
}

static void destroy_if_unused(struct shared_buffer *buffer)
{
	if (buffer->set || buffer->frames)
		return;
	shared_memory_finish(&buffer->memory);
	free(buffer);
}

static void let_go(struct shared_buffer *buffer)
{
	end_wait(buffer);
	list_remove(&buffer->link);
	buffer->set->count--;
	buffer->set = NULL;
	destroy_if_unused(buffer);
}

void buffer_set_init(struct buffer_set *set, struct ipc_connection *connection)
{
	*set = (struct buffer_set){ .connection = connection };
	list_init(&set->buffers);
}

void buffer_set_finish(struct buffer_set *set)
{
	list_for_each_safe(struct shared_buffer, buffer, &set->buffers, link)
		let_go(buffer);
}

/* `error` may be NULL. */
static struct shared_buffer *find(const struct buffer_set *set, int number, struct error *error)
{
	list_for_each(struct shared_buffer, buffer, &set->buffers, link)
		if (buffer->number == number)
			return buffer;
	if (error)
		error_format(error, "no buffer %d on this connection; \"share\" it first", number);
	return NULL;
}

static bool check_layout(const struct shared_memory *memory, const struct pixel_buffer *layout,
                         int palette_offset, struct error *error)
{
	if (layout->modifier && memory->dma_buf < 0)
		return error_set(error, "only a dma-buf can have a \"modifier\"");
	if (!pixel_buffer_fits(layout, memory->size))
		return error_set(error,
		                 "%dx%d pixels, laid out so, do not fit in the file's %zu bytes",
		                 layout->width, layout->height, memory->size);
	return palette_offset < 0 ||
	       (memory->data && (size_t)palette_offset + PALETTE_BYTES <= memory->size) ||
	       error_set(error, "the file has no %d bytes at \"palette_offset\" %d", PALETTE_BYTES,
	                 palette_offset);
}

bool buffer_set_add(struct buffer_set *set, int number, int descriptor,
                    const struct pixel_buffer *layout, int palette_offset, struct error *error)
{
	struct shared_buffer *old = find(set, number, NULL);
	if (!old && set->count == MAX_BUFFERS_OF_CLIENT)
		return error_set(error,
		                 "a connection may share at most %d buffers; \"unshare\" some",
		                 MAX_BUFFERS_OF_CLIENT);
	struct shared_memory memory;
	if (!shared_memory_init(&memory, descriptor, error))
		return false;
	if (!check_layout(&memory, layout, palette_offset, error)) {
		shared_memory_finish(&memory);
		return false;
	}
	if (old)
		let_go(old);

	struct shared_buffer *buffer = xcalloc(1, sizeof(*buffer));
	*buffer = (struct shared_buffer){ .set = set,
		                          .number = number,
		                          .memory = memory,
		                          .layout = *layout,
		                          .palette_offset = palette_offset };
	buffer->layout.data = layout->modifier ? NULL : memory.data;
	buffer->layout.dma_buf = memory.dma_buf;
	list_init(&buffer->waiters);
	list_append(&set->buffers, &buffer->link);
	set->count++;
	return true;
}

bool buffer_set_remove(struct buffer_set *set, int number, struct error *error)
{
	struct shared_buffer *buffer = find(set, number, error);
	if (!buffer)
		return false;
	let_go(buffer);
	return true;
}

/* This is sent for every frame, and needs no escaping. */
static void tell_free(const struct shared_buffer *buffer)
{
	char line[96];
	int length = snprintf(
		line, sizeof(line),
		"{\"jsonrpc\":\"2.0\",\"method\":\"buffer_free\",\"params\":{\"buffer\":%d}}",
		buffer->number);
	ipc_send(buffer->set->connection, line, (size_t)length);
}

static void destroy_frame(struct resource *resource)
{
	struct shared_frame *frame = (struct shared_frame *)resource;
	struct shared_buffer *buffer = frame->buffer;
	/* A try that is rolled back may be made again, so its client must hear nothing. */
	buffer->was_presented |= frame->journal_number <= frame->server->committed_journal;
	presented_pixels -= buffer->layout.width * buffer->layout.height;
	resource_unref((struct resource *)frame->pixels.palette);
	free(frame);
	if (--buffer->frames > 0)
		return;
	if (buffer->set && buffer->was_presented)
		tell_free(buffer);
	buffer->was_presented = false;
	destroy_if_unused(buffer);
}

static int handle_fence(sd_event_source *source, int descriptor, uint32_t events, void *buffer)
{
	end_wait(buffer);
	return 0;
}

static int handle_timeout(sd_event_source *source, uint64_t now, void *data)
{
	struct shared_buffer *buffer = data;
	buffer->has_timed_out = true;
	end_wait(buffer);
	return 0;
}

/* A dma-buf polls as readable once nothing writes to it. Before that, drawing it would wait. */
static bool await_fence(struct shared_buffer *buffer, struct transaction *transaction)
{
	struct pollfd fence = { .fd = buffer->memory.dma_buf, .events = POLLIN };
	if (fence.fd < 0 || poll(&fence, 1, 0) > 0)
		return true;
	if (buffer->has_timed_out && transaction->tries > 1)
		return error_set(&transaction->error,
		                 "buffer %d is still being drawn after %d ms: its fence has not "
		                 "signalled",
		                 buffer->number, FENCE_TIMEOUT_MS);
	if (!buffer->fence) {
		sd_event *loop = transaction->server->loop;
		int result = sd_event_add_io(loop, &buffer->fence, fence.fd, EPOLLIN, handle_fence,
		                             buffer);
		if (result < 0)
			return error_set(&transaction->error, "cannot wait for buffer %d: %s",
			                 buffer->number, strerror(-result));
		buffer->has_timed_out = false;
		buffer->timeout = add_timer(loop, handle_timeout, buffer);
		start_timer(buffer->timeout, FENCE_TIMEOUT_MS * NS_PER_MS);
	}
	transaction_block(transaction, &buffer->waiters);
	return true;
}

static struct palette *read_palette(const uint8_t *bytes)
{
	struct palette *palette = palette_create();
	for (; palette->count < MAX_PALETTE_COLORS; bytes += 4)
		palette->colors[palette->count++] =
			(struct color){ bytes[2], bytes[1], bytes[0], bytes[3] };
	return palette;
}

bool buffer_set_take_frame(struct buffer_set *set, int number, struct transaction *transaction,
                           struct pixel_buffer **frame)
{
	*frame = NULL;
	struct shared_buffer *buffer = find(set, number, &transaction->error);
	if (!buffer || !await_fence(buffer, transaction))
		return false;
	if (transaction->is_blocked)
		return true;
	int pixels = buffer->layout.width * buffer->layout.height;
	if (presented_pixels + pixels > MAX_PRESENTED_PIXELS)
		return error_set(
			&transaction->error,
			"all surfaces' frames may have at most %d million pixels; remove some",
			MAX_PRESENTED_PIXELS / 1000000);

	presented_pixels += pixels;
	struct shared_frame *made = xcalloc(1, sizeof(*made));
	*made = (struct shared_frame){ buffer->layout, buffer, transaction->server,
		                       transaction->scene->journal_number };
	made->pixels.resource = (struct resource){ .references = 1, .destroy = destroy_frame };
	if (buffer->palette_offset >= 0)
		made->pixels.palette = read_palette(buffer->memory.data + buffer->palette_offset);
	buffer->frames++;
	*frame = &made->pixels;
	return true;
}
