#ifndef SERVER_SHARED_BUFFER_H
#define SERVER_SHARED_BUFFER_H

#include "draw/pixel_buffer.h"
#include "ipc/ipc.h"
#include "server/transaction.h"

#define MAX_BUFFERS_OF_CLIENT 256
/* Of all surfaces' frames. Each has a texture to fill, even if they have one buffer. */
#define MAX_PRESENTED_PIXELS 64000000
#define FENCE_TIMEOUT_MS 1000

/* The buffers that one client has shared, by the numbers that it gave them. */
struct buffer_set {
	struct ipc_connection *connection; /* that hears when one is free */
	struct list buffers;
	int count;
};

void buffer_set_init(struct buffer_set *set, struct ipc_connection *connection);
/* Those that are showing stay, until they no longer are. */
void buffer_set_finish(struct buffer_set *set);

/*
 * Replaces any of that number. `layout` gives the format, the size, the planes and the modifier.
 * `palette_offset` is where 256 ARGB8888 colours lie, or -1. The descriptor stays the caller's.
 */
bool buffer_set_add(struct buffer_set *set, int number, int descriptor,
                    const struct pixel_buffer *layout, int palette_offset, struct error *error);
bool buffer_set_remove(struct buffer_set *set, int number, struct error *error);

/*
 * Gives a new `frame` of what that buffer holds, or NULL while the transaction waits for a GPU to
 * finish drawing it. The buffer is free again once its last frame has gone.
 */
bool buffer_set_take_frame(struct buffer_set *set, int number, struct transaction *transaction,
                           struct pixel_buffer **frame);

#endif
