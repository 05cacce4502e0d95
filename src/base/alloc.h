#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stdlib.h>

#include "base/util.h"

/* These abort when memory runs out. Sizes that a client chooses freely need plain malloc. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* Zeroed memory that goes back to the kernel when it is freed, which malloc does not promise. */
void *pages_alloc(size_t size) __attribute__((returns_nonnull));
void pages_free(void *pages, size_t size);
/* For memory from anywhere that is all about to be written: spares a fault for each page. */
void pages_populate(void *memory, size_t size);

#endif
