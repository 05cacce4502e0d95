#ifndef DAEMON_DOCTOR_REPORT_H
#define DAEMON_DOCTOR_REPORT_H

#include "daemon/settings.h"

struct report {
	const struct settings *settings;
	unsigned faults, warnings, devices;
};

enum verdict {
	VERDICT_NONE, /* a plain fact */
	VERDICT_OK,
	VERDICT_WARNING,
	VERDICT_FAULT, /* it would stop a picture */
};

void report_heading(const char *heading);
void report_line(struct report *report, enum verdict verdict, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* What to do about the line before. */
void report_fix(const char *format, ...) PRINTF_LIKE(1, 2);
void report_summary(const struct report *report);

/* The parts of the report that have files of their own. */
void report_displays(struct report *report);
void report_permissions(struct report *report);

#endif
