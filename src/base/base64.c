#include "base/base64.h"

#include <string.h>

#include "base/alloc.h"
#include "base/util.h"

#define DIGIT_COUNT 64
#define PASSED_OVER 64
#define FOREIGN 65

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

char *base64_encode(const uint8_t *bytes, size_t size, size_t *length)
{
	char *text = xreallocarray(NULL, size / 3 + 2, 4), *end = text;
	for (size_t at = 0; at < size; at += 3) {
		size_t count = MIN(size - at, 3);
		uint32_t bits = 0;
		for (size_t i = 0; i < count; i++)
			bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
		for (size_t i = 0; i < 4; i++)
			*end++ = digits[i <= count ? bits >> (18 - 6 * i) & 63 : DIGIT_COUNT];
	}
	*end = '\0';
	*length = (size_t)(end - text);
	return text;
}

static void fill_values(uint8_t values[static 256])
{
	memset(values, FOREIGN, 256);
	for (uint8_t i = 0; i < DIGIT_COUNT; i++)
		values[(uint8_t)digits[i]] = i;
	for (const char *space = "= \t\r\n"; *space; space++)
		values[(uint8_t)*space] = PASSED_OVER;
}

uint8_t *base64_decode(const char *text, size_t length, size_t *size)
{
	uint8_t values[256];
	fill_values(values);
	uint8_t *bytes = xreallocarray(NULL, length / 4 + 1, 3), *end = bytes;
	uint32_t bits = 0, bit_count = 0;
	for (size_t at = 0; at < length; at++) {
		uint8_t value = values[(uint8_t)text[at]];
		if (value == FOREIGN) {
			free(bytes);
			return NULL;
		}
		if (value == PASSED_OVER)
			continue;
		bits = (bits & 0xff) << 6 | value;
		bit_count += 6;
		if (bit_count >= 8) {
			bit_count -= 8;
			*end++ = (uint8_t)(bits >> bit_count);
		}
	}
	*size = (size_t)(end - bytes);
	return bytes;
}
