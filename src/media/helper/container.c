#include "media/helper/container.h"

#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define MAX_BOXES 1024
#define EBML_HEADER 0x1a45dfa3
#define EBML_SEGMENT 0x18538067

/* Big-endian. What lies past the end reads as 0. */
static uint64_t read_number(int file, uint64_t offset, size_t size)
{
	uint8_t bytes[8] = { 0 };
	uint64_t number = 0;
	if (pread(file, bytes, size, (off_t)offset) > 0)
		for (size_t i = 0; i < size; i++)
			number = number << 8 | bytes[i];
	return number;
}

static bool has_tag(int file, uint64_t offset, const char *tag)
{
	char found[4];
	return pread(file, found, 4, (off_t)offset) == 4 && memcmp(found, tag, 4) == 0;
}

/* Where the element at `offset` ends, given an ID of four bytes; or 0 if it does not say. */
static uint64_t element_end(int file, uint64_t offset)
{
	unsigned first = (unsigned)read_number(file, offset + 4, 1);
	if (!first)
		return 0;
	size_t width = (size_t)__builtin_clz(first) - 23;
	uint64_t unknown = (UINT64_C(1) << 7 * width) - 1;
	uint64_t size = read_number(file, offset + 4, width) & unknown;
	return size == unknown ? 0 : offset + 4 + width + size;
}

/* Only boxes that hold the video count, since some files have other data at their end. */
static uint64_t boxes_end(int file)
{
	uint64_t offset = 0, end = 0;
	for (int i = 0; i < MAX_BOXES; i++) {
		uint64_t length = read_number(file, offset, 4);
		if (length == 1)
			length = read_number(file, offset + 8, 8);
		if (length < 8 || length > INT64_MAX / 2 - offset)
			break;
		if (has_tag(file, offset + 4, "mdat") || has_tag(file, offset + 4, "moov") ||
		    has_tag(file, offset + 4, "moof"))
			end = offset + length;
		offset += length;
	}
	return end;
}

uint64_t declared_size(int file)
{
	if (has_tag(file, 0, "RIFF")) {
		uint32_t length = __builtin_bswap32((uint32_t)read_number(file, 4, 4));
		return has_tag(file, 8, "AVI ") && length != UINT32_MAX ? length : 0;
	}
	if (read_number(file, 0, 4) == EBML_HEADER) {
		uint64_t segment = element_end(file, 0);
		return read_number(file, segment, 4) == EBML_SEGMENT ? element_end(file, segment)
		                                                     : 0;
	}
	return boxes_end(file);
}
