#ifndef DRAW_HASH_H
#define DRAW_HASH_H

#include <stdint.h>
#include <string.h>

#include "base/util.h"

/* What is drawn is known by a hash of all that goes into it. The order of the words counts. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
	return hash ^ hash >> 32;
}

/* Only for types that have no padding. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;
		memcpy(&word, (const char *)bytes + at, MIN(sizeof(word), size - at));
		hash = hash_word(hash, word);
	}
	return hash;
}

#define HASH(hash, value) hash_bytes(hash, &(value), sizeof(value))

#endif
