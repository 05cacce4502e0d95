#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>

#include "base/util.h"

/* An intrusive, circular, doubly linked list. The head and the links have the same type. */
struct list {
	struct list *prev, *next;
};

static inline void list_init(struct list *list)
{
	list->prev = list->next = list;
}

static inline bool list_is_empty(const struct list *list)
{
	return list->next == list;
}

static inline void list_insert_after(struct list *place, struct list *link)
{
	link->prev = place;
	link->next = place->next;
	place->next->prev = link;
	place->next = link;
}

static inline void list_append(struct list *list, struct list *link)
{
	list_insert_after(list->prev, link);
}

/* Leaves `link` as an empty list, so removing it again is harmless. */
static inline void list_remove(struct list *link)
{
	link->prev->next = link->next;
	link->next->prev = link->prev;
	list_init(link);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` are declared, not evaluated. */
#define list_for_each(type, item, list, member) \
	for (type *item = CONTAINER_OF((list)->next, type, member); &item->member != (list); \
	     item = CONTAINER_OF(item->member.next, type, member))

/* The body may remove `item`, but no other. */
#define list_for_each_safe(type, item, list, member) \
	for (type *item = CONTAINER_OF((list)->next, type, member), \
	          *item##_next = CONTAINER_OF(item->member.next, type, member); \
	     &item->member != (list); \
	     item = item##_next, item##_next = CONTAINER_OF(item->member.next, type, member))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
