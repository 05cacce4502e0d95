#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include <stddef.h>

/*
 * Zeroed memory that goes back to the kernel when it is freed, which malloc does not promise.
 * Aborts when memory runs out.
 */
void *pages_alloc(size_t size) __attribute__((returns_nonnull));
void pages_free(void *pages, size_t size);

#endif
