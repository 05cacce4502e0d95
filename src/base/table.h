#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stddef.h>

/*
 * A hash table from strings to pointers, empty when zeroed. Keys are borrowed: each must stay
 * unchanged while it is in the table, which is easiest if its value holds it.
 */
struct table {
	struct table_slot *slots;
	size_t count, capacity;
};

/* Frees neither keys nor values, and leaves the table empty. */
void table_finish(struct table *table);

/* Returns NULL for a key that is not there. */
void *table_get(const struct table *table, const char *key);
/* Replaces both the key and the value of an equal key. */
void table_put(struct table *table, const char *key, void *value);
/* The key need not be there. */
void table_remove(struct table *table, const char *key);

#endif
