#include "ipc/outbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/alloc.h"

#define CHUNK_SIZE ((size_t)64 << 10)
#define FULL_SIZE ((size_t)2 << 20)
#define MAX_BACKLOG ((size_t)8 << 20)
/* A quick reader of a huge reply would otherwise hold the loop until it had it all. */
#define MAX_FLUSH ((size_t)512 << 10)

struct chunk {
	struct list link;
	size_t start, end, capacity;
	char *bytes;
};

static struct chunk *add_chunk(struct outbox *outbox, char *bytes, size_t capacity)
{
	struct chunk *chunk = xcalloc(1, sizeof(*chunk));
	chunk->bytes = bytes;
	chunk->capacity = capacity;
	list_append(&outbox->chunks, &chunk->link);
	return chunk;
}

static void free_chunk(struct chunk *chunk)
{
	free(chunk->bytes);
	free(chunk);
}

void outbox_init(struct outbox *outbox)
{
	*outbox = (struct outbox){ 0 };
	list_init(&outbox->chunks);
}

void outbox_finish(struct outbox *outbox)
{
	list_for_each_safe(struct chunk, chunk, &outbox->chunks, link)
		free_chunk(chunk);
	outbox_init(outbox);
}

bool outbox_is_full(const struct outbox *outbox)
{
	return outbox->queued >= FULL_SIZE;
}

static struct chunk *chunk_with_room(struct outbox *outbox, size_t size)
{
	if (!list_is_empty(&outbox->chunks)) {
		struct chunk *last = CONTAINER_OF(outbox->chunks.prev, struct chunk, link);
		if (last->capacity - last->end >= size)
			return last;
	}
	size_t capacity = MAX(size, CHUNK_SIZE);
	char *bytes = malloc(capacity);
	return bytes ? add_chunk(outbox, bytes, capacity) : NULL;
}

static bool admit(struct outbox *outbox, size_t size)
{
	outbox->longest = outbox_is_full(outbox) ? MAX(outbox->longest, size) : size;
	return outbox->queued + size <= MAX_BACKLOG + outbox->longest;
}

bool outbox_take_line(struct outbox *outbox, char *text, size_t length)
{
	size_t size = length + 1;
	if (size <= CHUNK_SIZE) {
		bool is_added = outbox_add_line(outbox, text, length);
		free(text);
		return is_added;
	}
	if (!admit(outbox, size)) {
		free(text);
		return false;
	}
	text[length] = '\n';
	add_chunk(outbox, text, size)->end = size;
	outbox->queued += size;
	return true;
}

bool outbox_add_line(struct outbox *outbox, const char *text, size_t length)
{
	size_t size = length + 1;
	if (!admit(outbox, size))
		return false;
	struct chunk *chunk = chunk_with_room(outbox, size);
	if (!chunk)
		return false;
	memcpy(chunk->bytes + chunk->end, text, length);
	chunk->bytes[chunk->end + length] = '\n';
	chunk->end += size;
	outbox->queued += size;
	return true;
}

/* The last chunk stays, so that steady traffic allocates nothing. */
static void retire_chunk(struct outbox *outbox, struct chunk *chunk)
{
	if (outbox->queued == 0 && chunk->capacity == CHUNK_SIZE) {
		chunk->start = chunk->end = 0;
		return;
	}
	list_remove(&chunk->link);
	free_chunk(chunk);
}

bool outbox_flush(struct outbox *outbox, int socket)
{
	size_t allowance = MAX_FLUSH;
	list_for_each_safe(struct chunk, chunk, &outbox->chunks, link) {
		size_t size = MIN(chunk->end - chunk->start, allowance);
		if (size > 0) {
			ssize_t sent = send(socket, chunk->bytes + chunk->start, size,
			                    MSG_DONTWAIT | MSG_NOSIGNAL);
			if (sent < 0)
				return errno == EAGAIN;
			chunk->start += (size_t)sent;
			outbox->queued -= (size_t)sent;
			allowance -= (size_t)sent;
		}
		if (chunk->start < chunk->end)
			break;
		retire_chunk(outbox, chunk);
	}
	return true;
}
