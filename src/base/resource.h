#ifndef BASE_RESOURCE_H
#define BASE_RESOURCE_H

#include <stddef.h>

/*
 * The first member of anything shared and read-only, such as a decoded picture. A worker thread
 * may make one; once it is handed over, only the main thread counts references.
 */
struct resource {
	unsigned references;
	size_t bytes; /* what keeping it costs */
	void (*destroy)(struct resource *resource);
};

/* Both take NULL. */
static inline struct resource *resource_ref(struct resource *resource)
{
	if (resource)
		resource->references++;
	return resource;
}

static inline void resource_unref(struct resource *resource)
{
	if (resource && --resource->references == 0)
		resource->destroy(resource);
}

#endif
