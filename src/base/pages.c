#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/log.h"

void *pages_alloc(size_t size)
{
	/* All are about to be written, and one call costs less than a fault for each. */
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
	                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (pages == MAP_FAILED) {
		log_error("out of memory");
		abort();
	}
	return pages;
}

void pages_free(void *pages, size_t size)
{
	munmap(pages, size);
}
