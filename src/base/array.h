#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/alloc.h"

/*
 * A growable array, empty when zeroed. Setting `count` to 0 keeps the memory, which is how a
 * steady frame avoids allocating.
 */
#define ARRAY(type) \
	struct { \
		type *items; /* NOLINT(bugprone-macro-parentheses) */ \
		size_t count, capacity; \
	}

static inline void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	if (needed <= *capacity)
		return items;
	*capacity = MAX(needed, 2 * *capacity);
	return xreallocarray(items, *capacity, item_size);
}

#define array_reserve(array, needed) \
	((array)->items = array_grow((array)->items, &(array)->capacity, needed, \
	                             sizeof(__typeof__(*(array)->items))))

/* Returns the new last item, uninitialised. Earlier items may move. */
#define array_push(array) \
	(array_reserve(array, (array)->count + 1), &(array)->items[(array)->count++])

#define array_finish(array) free((array)->items)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared, not evaluated. */
#define array_for_each(item, array) \
	for (__typeof__(*(array)->items) *item = (array)->items; \
	     item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
