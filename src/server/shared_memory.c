#include "server/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/memory.h"

static struct {
	size_t bytes;
	int files, dma_bufs;
} total;

/* Any call on the descriptor itself could wait for a file system that is slow or dead. */
static bool has_exporter(int descriptor)
{
	char path[40], text[512] = "";
	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", descriptor);
	int info = open(path, O_RDONLY | O_CLOEXEC);
	if (info < 0)
		return false;
	bool has = read(info, text, sizeof(text) - 1) > 0 && strstr(text, "\nexp_name:");
	close(info);
	return has;
}

static bool is_on(int descriptor, unsigned long magic)
{
	struct statfs system;
	return fstatfs(descriptor, &system) == 0 && (unsigned long)system.f_type == magic;
}

/* Reading past the end of a file raises SIGBUS, and so does a huge page that cannot be had. */
static bool check_kind(int descriptor, bool *is_dma_buf, struct error *error)
{
	int seals = fcntl(descriptor, F_GET_SEALS);
	*is_dma_buf = seals < 0;
	if (*is_dma_buf)
		return (has_exporter(descriptor) && is_on(descriptor, DMA_BUF_MAGIC)) ||
		       error_set(error, "the descriptor is neither a memfd nor a dma-buf");
	if (!(seals & F_SEAL_SHRINK))
		return error_set(error, "the file could shrink; make a memfd with "
		                        "MFD_ALLOW_SEALING, and add F_SEAL_SHRINK");
	return is_on(descriptor, TMPFS_MAGIC) ||
	       error_set(error, "a memfd of huge pages cannot be shared");
}

static bool check_room(off_t size, bool is_dma_buf, struct error *error)
{
	if (size < 1 || size > MAX_SHARED_FILE)
		return error_set(error, "the file has %jd bytes, and must have from 1 to %d MiB",
		                 (intmax_t)size, MAX_SHARED_FILE >> 20);
	if (total.files == MAX_SHARED_FILES || total.bytes + (size_t)size > MAX_SHARED_BYTES)
		return error_set(error,
		                 "all clients may share at most %d buffers and %d MiB; remove "
		                 "the surfaces that are not in use",
		                 MAX_SHARED_FILES, MAX_SHARED_BYTES >> 20);
	if (is_dma_buf && total.dma_bufs == MAX_DMA_BUFS)
		return error_set(error, "all clients may share at most %d dma-bufs", MAX_DMA_BUFS);
	return memory_allows(MEMORY_KEPT, (size_t)size, error);
}

bool shared_memory_init(struct shared_memory *memory, int descriptor, struct error *error)
{
	bool is_dma_buf;
	struct stat file = { 0 };
	if (!check_kind(descriptor, &is_dma_buf, error))
		return false;
	fstat(descriptor, &file);
	if (!check_room(file.st_size, is_dma_buf, error))
		return false;

	*memory = (struct shared_memory){ .size = (size_t)file.st_size, .dma_buf = -1 };
	if (is_dma_buf && (memory->dma_buf = descriptor_copy(descriptor)) < 0)
		return error_set(error, "cannot keep the dma-buf: %s", strerror(errno));
	void *data = mmap(NULL, memory->size, PROT_READ, MAP_SHARED, descriptor, 0);
	if (data == MAP_FAILED && !is_dma_buf)
		return error_set(error, "cannot map the memfd: %s", strerror(errno));
	memory->data = data == MAP_FAILED ? NULL : data;
	memory_count_shared((ptrdiff_t)memory->size);
	total.bytes += memory->size;
	total.files++;
	total.dma_bufs += is_dma_buf;
	return true;
}

void shared_memory_finish(struct shared_memory *memory)
{
	if (memory->data)
		munmap((void *)memory->data, memory->size);
	if (memory->dma_buf >= 0)
		close(memory->dma_buf);
	memory_count_shared(-(ptrdiff_t)memory->size);
	total.bytes -= memory->size;
	total.files--;
	total.dma_bufs -= memory->dma_buf >= 0;
}
