#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <syslog.h>

static enum log_level least_level;
static bool uses_priorities;

void log_hide_info(void)
{
	least_level = LOG_LEVEL_CLIENT;
}

void log_use_priorities(void)
{
	uses_priorities = true;
}

void log_line(enum log_level level, const char *format, ...)
{
	if (level < least_level)
		return;
	static const struct {
		const char *label;
		int priority;
	} levels[] = {
		[LOG_LEVEL_INFO] = { "", LOG_INFO },
		[LOG_LEVEL_CLIENT] = { "client error: ", LOG_WARNING },
		[LOG_LEVEL_ERROR] = { "error: ", LOG_ERR },
		[LOG_LEVEL_BUG] = { "bug: ", LOG_CRIT },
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
	const char *label = levels[level].label;
	if (uses_priorities)
		fprintf(stderr, "<%d>%s%s\n", levels[level].priority, label, escaped);
	else
		fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, label, escaped);
}
