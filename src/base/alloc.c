#include "base/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"

static void *checked(void *memory)
{
	if (!memory) {
		log_error("out of memory");
		abort();
	}
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(MAX(count, 1), size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, MAX(count, 1), size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	char *text;
	va_list arguments;
	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	return checked(length < 0 ? NULL : text);
}

void *pages_alloc(size_t size)
{
	/* All are about to be written, and one call costs less than a fault for each. */
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
	                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	return checked(pages == MAP_FAILED ? NULL : pages);
}

void pages_free(void *pages, size_t size)
{
	munmap(pages, size);
}

void pages_populate(void *memory, size_t size)
{
	size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
	madvise((char *)memory - offset, size + offset, MADV_POPULATE_WRITE);
}
