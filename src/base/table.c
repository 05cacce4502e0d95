#include "base/table.h"

#include <string.h>

#include "base/alloc.h"

/* Open addressing with linear probing. The capacity is a power of two, at most half used. */
struct table_slot {
	const char *key;
	void *value;
	size_t hash;
};

/* FNV-1a, folded because its low bits alone mix poorly. */
static size_t hash_key(const char *key)
{
	uint64_t hash = 0xcbf29ce484222325;
	for (; *key; key++)
		hash = (hash ^ (unsigned char)*key) * 0x100000001b3;
	return (size_t)(hash ^ hash >> 32);
}

/* The slot that holds `key`, or the free one where it belongs. */
static struct table_slot *find_slot(const struct table *table, const char *key, size_t hash)
{
	for (size_t index = hash;; index++) {
		struct table_slot *slot = &table->slots[index & (table->capacity - 1)];
		if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
			return slot;
	}
}

static void grow(struct table *table)
{
	struct table old = *table;
	table->capacity = MAX(2 * old.capacity, 8);
	table->slots = xcalloc(table->capacity, sizeof(*table->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].key)
			*find_slot(table, old.slots[i].key, old.slots[i].hash) = old.slots[i];
	free(old.slots);
}

void table_finish(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}

void *table_get(const struct table *table, const char *key)
{
	return table->count ? find_slot(table, key, hash_key(key))->value : NULL;
}

void table_put(struct table *table, const char *key, void *value)
{
	if (2 * table->count >= table->capacity)
		grow(table);
	size_t hash = hash_key(key);
	struct table_slot *slot = find_slot(table, key, hash);
	if (!slot->key)
		table->count++;
	*slot = (struct table_slot){ .key = key, .value = value, .hash = hash };
}

void table_remove(struct table *table, const char *key)
{
	if (!table->count)
		return;
	struct table_slot *slots = table->slots;
	size_t hole = (size_t)(find_slot(table, key, hash_key(key)) - slots);
	if (!slots[hole].key)
		return;

	/* Later keys whose probes passed over the hole move back into it. */
	size_t mask = table->capacity - 1;
	for (size_t i = (hole + 1) & mask; slots[i].key; i = (i + 1) & mask) {
		if (((i - slots[i].hash) & mask) >= ((i - hole) & mask)) {
			slots[hole] = slots[i];
			hole = i;
		}
	}
	slots[hole] = (struct table_slot){ 0 };
	table->count--;
}
