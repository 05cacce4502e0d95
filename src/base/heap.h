#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/array.h"

/* Ordered by `key`, then by `order`. Neither may change while the node is in a heap. */
struct heap_node {
	int64_t key;
	uint64_t order;
	size_t index;
};

/* An intrusive binary heap with the least node first, empty when zeroed. */
struct heap {
	ARRAY(struct heap_node *) nodes;
};

/* Leaves the heap empty. */
void heap_finish(struct heap *heap);

/* Allocates only if `nodes` has no room. */
void heap_add(struct heap *heap, struct heap_node *node);
void heap_remove(struct heap *heap, struct heap_node *node);

/* The least is at 0, and the others are in no order. */
struct heap_node *heap_at(const struct heap *heap, size_t index);

/* INT64_MAX if the heap is empty. */
static inline int64_t heap_least_key(const struct heap *heap)
{
	return heap->nodes.count ? heap->nodes.items[0]->key : INT64_MAX;
}

#endif
