#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/util.h"

/* Why something failed, for a person: the thing, the cause and, where there is one, the cure. */
struct error {
	char message[1024];
};

/* A message that is too long loses its middle, since the cause comes last. */
void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts "context: " before the message. */
void error_add_context(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same, as expressions that are false: `return error_set(error, "...");`. */
#define error_set(...) (error_format(__VA_ARGS__), error_false())
#define error_prefix(...) (error_add_context(__VA_ARGS__), error_false())

static inline bool error_false(void)
{
	return false;
}

#endif
