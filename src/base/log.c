#include "base/log.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <syslog.h>

#include "base/clock.h"

/* Far below the rate at which the journal would leave out our own errors too. */
#define CLIENT_LINE_BURST 200
#define CLIENT_LINE_INTERVAL (200 * NS_PER_MS)
/* With its label, a line fits in the one page that a pipe has for certain if it has room. */
#define MAX_TEXT (PIPE_BUF - 256)

static enum log_level least_level;
static bool uses_priorities;

/* Under the lock of stderr. */
static bool never_waits;
static unsigned long left_out;
static int64_t client_lines_paid_until;

void log_hide_info(void)
{
	least_level = LOG_LEVEL_CLIENT;
}

void log_use_priorities(void)
{
	uses_priorities = true;
}

void log_never_wait(void)
{
	flockfile(stderr);
	never_waits = true;
	funlockfile(stderr);
}

static bool admit_client_line(void)
{
	int64_t now = monotonic_now();
	int64_t paid_until = MAX(client_lines_paid_until, now) + CLIENT_LINE_INTERVAL;
	if (paid_until - now > CLIENT_LINE_BURST * CLIENT_LINE_INTERVAL)
		return false;
	client_lines_paid_until = paid_until;
	return true;
}

/* O_NONBLOCK would also change the stream for whoever shares it. */
static bool has_room(void)
{
	struct pollfd stream = { .fd = fileno(stderr), .events = POLLOUT };
	return poll(&stream, 1, 0) > 0;
}

static bool write_line(enum log_level level, const char *text)
{
	static const struct {
		const char *label;
		int priority;
	} levels[] = {
		[LOG_LEVEL_INFO] = { "", LOG_INFO },
		[LOG_LEVEL_CLIENT] = { "client error: ", LOG_WARNING },
		[LOG_LEVEL_ERROR] = { "error: ", LOG_ERR },
		[LOG_LEVEL_BUG] = { "bug: ", LOG_CRIT },
	};
	if (never_waits && !has_room())
		return false;
	const char *label = levels[level].label;
	if (uses_priorities)
		fprintf(stderr, "<%d>%s%s\n", levels[level].priority, label, text);
	else
		fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, label, text);
	return true;
}

static void tell_of_gap(void)
{
	char text[96];
	snprintf(text, sizeof(text), "left out %lu line%s that came too fast for the log", left_out,
	         left_out == 1 ? "" : "s");
	if (write_line(LOG_LEVEL_INFO, text))
		left_out = 0;
}

static void submit(enum log_level level, const char *text)
{
	flockfile(stderr);
	bool is_admitted = !never_waits || level != LOG_LEVEL_CLIENT || admit_client_line();
	if (is_admitted && left_out)
		tell_of_gap();
	if (!is_admitted || !write_line(level, text))
		left_out++;
	funlockfile(stderr);
}

void log_line(enum log_level level, const char *format, ...)
{
	if (level < least_level)
		return;
	char text[1280];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);

	char escaped[MAX_TEXT + sizeof("\\x00")];
	char *end = escaped;
	for (const char *c = text; *c && end < escaped + MAX_TEXT; c++) {
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			end += snprintf(end, sizeof("\\x00"), "\\x%02x", (unsigned char)*c);
		else
			*end++ = *c;
	}
	*end = '\0';
	submit(level, escaped);
}
