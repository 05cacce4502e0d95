#ifndef ASSET_BYTE_ORDER_H
#define ASSET_BYTE_ORDER_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t little_endian(const void *bytes, size_t size)
{
	uint32_t number = 0;
	while (size > 0)
		number = number << 8 | ((const uint8_t *)bytes)[--size];
	return number;
}

static inline uint64_t big_endian(const uint8_t *bytes, size_t size)
{
	uint64_t number = 0;
	for (size_t i = 0; i < size; i++)
		number = number << 8 | bytes[i];
	return number;
}

#endif
