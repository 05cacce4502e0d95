#include "daemon/doctor_report.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

/* Names come from devices and files, and must not steer the terminal. */
PRINTF_LIKE(3, 0)
static void print_line(const char *label, const char *lead, const char *format, va_list arguments)
{
	char text[2 * sizeof(struct error)];
	vsnprintf(text, sizeof(text), format, arguments);
	printf("  %-8s %s", label, lead);
	for (const char *c = text; *c; c++)
		printf(iscntrl((unsigned char)*c) ? "\\x%02x" : "%c", (unsigned char)*c);
	putchar('\n');
}

void report_heading(const char *heading)
{
	printf("\n%s\n", heading);
}

void report_line(struct report *report, enum verdict verdict, const char *format, ...)
{
	static const char *const labels[] = {
		[VERDICT_NONE] = "",
		[VERDICT_OK] = "ok",
		[VERDICT_WARNING] = "warning",
		[VERDICT_FAULT] = "FAULT",
	};
	report->faults += verdict == VERDICT_FAULT;
	report->warnings += verdict == VERDICT_WARNING;
	va_list arguments;
	va_start(arguments, format);
	print_line(labels[verdict], "", format, arguments);
	va_end(arguments);
}

void report_fix(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_line("", "Fix: ", format, arguments);
	va_end(arguments);
}

void report_summary(const struct report *report)
{
	if (report->faults)
		printf("\n%u fault%s would stop a picture.", report->faults,
		       report->faults == 1 ? "" : "s");
	else
		printf("\nFound nothing that would stop a picture.");
	if (report->warnings)
		printf(" %u warning%s.", report->warnings, report->warnings == 1 ? "" : "s");
	putchar('\n');
}
