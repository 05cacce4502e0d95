#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/util.h"

/* A line's label says whose fault it is. Tests fail on a logged bug. */
enum log_level {
	LOG_LEVEL_INFO,
	LOG_LEVEL_CLIENT, /* a client's mistake */
	LOG_LEVEL_ERROR,  /* the system's, the hardware's or the settings' */
	LOG_LEVEL_BUG,    /* ours */
};

/* Writes one line to standard error. Control characters are escaped, so text cannot forge one. */
void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* From now on. Call it before there are threads. */
void log_hide_info(void);
/* Likewise. Lines start with a syslog priority, as the journal reads it, in place of our name. */
void log_use_priorities(void);
/*
 * From now on, a line that standard error has no room for is left out, and so are clients' errors
 * that come in a flood. The next line that is written says how many.
 */
void log_never_wait(void);

#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_client(...) log_line(LOG_LEVEL_CLIENT, __VA_ARGS__)
#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_bug(...) log_line(LOG_LEVEL_BUG, __VA_ARGS__)

#endif
