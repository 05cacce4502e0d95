#include "base/base64.h"

#include <string.h>

#include "base/alloc.h"
#include "base/util.h"

#define DIGIT_COUNT 64
#define PASSED_OVER 64
#define FOREIGN 65

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static inline char *encode_group(char *text, const uint8_t bytes[static 3])
{
	uint32_t bits = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
	*text++ = digits[bits >> 18];
	*text++ = digits[bits >> 12 & 63];
	*text++ = digits[bits >> 6 & 63];
	*text++ = digits[bits & 63];
	return text;
}

char *base64_encode(const uint8_t *bytes, size_t size, size_t *length)
{
	char *text = xreallocarray(NULL, size / 3 + 2, 4), *end = text;
	size_t at = 0;
	for (; size - at >= 3; at += 3)
		end = encode_group(end, bytes + at);
	if (at < size) {
		size_t missing = 3 - (size - at);
		end = encode_group(end, memcpy((uint8_t[3]){ 0 }, bytes + at, size - at));
		memset(end - missing, '=', missing);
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
	size_t at = 0;
	/* Whole groups go faster, up to the first character that is no digit. */
	for (; length - at >= 4; at += 4) {
		const uint8_t *group = (const uint8_t *)text + at;
		uint32_t a = values[group[0]], b = values[group[1]], c = values[group[2]],
			 d = values[group[3]];
		if ((a | b | c | d) >= DIGIT_COUNT)
			break;
		*end++ = (uint8_t)(a << 2 | b >> 4);
		*end++ = (uint8_t)(b << 4 | c >> 2);
		*end++ = (uint8_t)(c << 6 | d);
	}
	for (; at < length; at++) {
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
