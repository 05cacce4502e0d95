#ifndef SERVER_SHARED_MEMORY_H
#define SERVER_SHARED_MEMORY_H

#include "base/error.h"

/* Of one file. Freeing a larger one would cost frames. */
#define MAX_SHARED_FILE (64 << 20)
/* These are for all clients together. */
#define MAX_SHARED_BYTES (256 << 20)
#define MAX_SHARED_FILES 4096
#define MAX_DMA_BUFS 128

/* A client's memfd or dma-buf, which can be read whatever the client does. */
struct shared_memory {
	const uint8_t *data; /* NULL for a dma-buf that the CPU cannot read */
	size_t size;
	int dma_buf; /* or -1 */
};

/* Never blocks, whatever `descriptor` is. It stays the caller's. */
bool shared_memory_init(struct shared_memory *memory, int descriptor, struct error *error);
void shared_memory_finish(struct shared_memory *memory);

#endif
