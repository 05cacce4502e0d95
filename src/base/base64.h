#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include <stddef.h>
#include <stdint.h>

/* Padded text of `length` characters and a terminator, to free(). */
char *base64_encode(const uint8_t *bytes, size_t size, size_t *length);

/*
 * `size` bytes to free(), or NULL if a character does not belong. White space and padding are
 * passed over.
 */
uint8_t *base64_decode(const char *text, size_t length, size_t *size);

#endif
