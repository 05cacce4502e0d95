#include "base/heap.h"

#include <stdbool.h>

static bool is_before(const struct heap_node *a, const struct heap_node *b)
{
	return a->key != b->key ? a->key < b->key : a->order < b->order;
}

static void put(struct heap *heap, size_t index, struct heap_node *node)
{
	heap->nodes.items[index] = node;
	node->index = index;
}

/* Moves the hole at `index` up or down to where `node` belongs, and fills it. */
static void fill_hole(struct heap *heap, size_t index, struct heap_node *node)
{
	struct heap_node **nodes = heap->nodes.items;
	for (; index > 0 && is_before(node, nodes[(index - 1) / 2]); index = (index - 1) / 2)
		put(heap, index, nodes[(index - 1) / 2]);
	for (size_t child = 2 * index + 1; child < heap->nodes.count; child = 2 * index + 1) {
		if (child + 1 < heap->nodes.count && is_before(nodes[child + 1], nodes[child]))
			child++;
		if (!is_before(nodes[child], node))
			break;
		put(heap, index, nodes[child]);
		index = child;
	}
	put(heap, index, node);
}

void heap_finish(struct heap *heap)
{
	array_finish(&heap->nodes);
	*heap = (struct heap){ 0 };
}

void heap_add(struct heap *heap, struct heap_node *node)
{
	*array_push(&heap->nodes) = node;
	fill_hole(heap, heap->nodes.count - 1, node);
}

void heap_remove(struct heap *heap, struct heap_node *node)
{
	struct heap_node *last = heap->nodes.items[--heap->nodes.count];
	if (last != node)
		fill_hole(heap, node->index, last);
}

struct heap_node *heap_at(const struct heap *heap, size_t index)
{
	return heap->nodes.items[index];
}
