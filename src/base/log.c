#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

static enum log_level least_level;

void log_hide_info(void)
{
	least_level = LOG_LEVEL_CLIENT;
}

void log_line(enum log_level level, const char *format, ...)
{
	if (level < least_level)
		return;
	static const char *const labels[] = {
		[LOG_LEVEL_INFO] = "",
		[LOG_LEVEL_CLIENT] = "client error: ",
		[LOG_LEVEL_ERROR] = "error: ",
		[LOG_LEVEL_BUG] = "bug: ",
	};

	char text[1280];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	char escaped[4 * sizeof(text)];
	char *end = escaped;
	for (const char *c = text; *c; c++) {
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			end += snprintf(end, sizeof("\\x00"), "\\x%02x", (unsigned char)*c);
		else
			*end++ = *c;
	}
	*end = '\0';
	fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, labels[level], escaped);
}
