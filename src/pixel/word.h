#ifndef PIXEL_WORD_H
#define PIXEL_WORD_H

#include <endian.h>
#include <string.h>

#include "pixel/format.h"

/* For a function whose format arguments must become constants in each caller's loop. */
#define SPECIALISED static inline __attribute__((always_inline))

/* Calls `function` with the value of `format` as a constant first argument. */
#define WITH_FORMAT(function, format, ...) \
	switch (format) { \
	case SCANSTAGE_FORMAT_RGB565: \
		function(SCANSTAGE_FORMAT_RGB565, __VA_ARGS__); \
		break; \
	case SCANSTAGE_FORMAT_RGB332: \
		function(SCANSTAGE_FORMAT_RGB332, __VA_ARGS__); \
		break; \
	case SCANSTAGE_FORMAT_XRGB8888: \
		function(SCANSTAGE_FORMAT_XRGB8888, __VA_ARGS__); \
		break; \
	case SCANSTAGE_FORMAT_INDEXED8: \
		function(SCANSTAGE_FORMAT_INDEXED8, __VA_ARGS__); \
		break; \
	case SCANSTAGE_FORMAT_GREY8: \
		function(SCANSTAGE_FORMAT_GREY8, __VA_ARGS__); \
		break; \
	}

/* Reads pixel `x` of a row as a number, at any alignment. */
SPECIALISED uint32_t pixel_load(const void *row, size_t x, enum scanstage_format format)
{
	const uint8_t *bytes = (const uint8_t *)row + x * pixel_size(format);
	if (pixel_size(format) == 4) {
		uint32_t word;
		memcpy(&word, bytes, sizeof(word));
		return le32toh(word);
	}
	if (pixel_size(format) == 2) {
		uint16_t word;
		memcpy(&word, bytes, sizeof(word));
		return le16toh(word);
	}
	return *bytes;
}

SPECIALISED void pixel_store(void *row, size_t x, enum scanstage_format format, uint32_t pixel)
{
	uint8_t *bytes = (uint8_t *)row + x * pixel_size(format);
	if (pixel_size(format) == 4) {
		uint32_t word = htole32(pixel);
		memcpy(bytes, &word, sizeof(word));
	} else if (pixel_size(format) == 2) {
		uint16_t word = htole16((uint16_t)pixel);
		memcpy(bytes, &word, sizeof(word));
	} else {
		*bytes = (uint8_t)pixel;
	}
}

#endif
