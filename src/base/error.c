#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *character_start(const char *text, size_t index)
{
	while (index > 0 && (text[index] & 0xc0) == 0x80)
		index--;
	return text + index;
}

PRINTF_LIKE(2, 0)
static void format_message(struct error *error, const char *format, va_list arguments)
{
	char *text;
	int length = vasprintf(&text, format, arguments);
	if (length < 0)
		abort();

	size_t half = sizeof(error->message) / 2 - 8;
	if ((size_t)length < sizeof(error->message))
		memcpy(error->message, text, (size_t)length + 1);
	else
		snprintf(error->message, sizeof(error->message), "%.*s...%s",
		         (int)(character_start(text, half) - text), text,
		         character_start(text, (size_t)length - half));
	free(text);
}

void error_format(struct error *error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	format_message(error, format, arguments);
	va_end(arguments);
}

void error_add_context(struct error *error, const char *format, ...)
{
	struct error context;
	va_list arguments;
	va_start(arguments, format);
	format_message(&context, format, arguments);
	va_end(arguments);
	error_format(error, "%s: %s", context.message, error->message);
}
