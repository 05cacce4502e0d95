#include "state/crashes.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

#define PROBATION_SECONDS 60

static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS };
static struct sigaction previous[NSIG];
static char *path;
static int file = -1;
static volatile sig_atomic_t count, probation_end;

static int seconds(void)
{
	return (int)(monotonic_now() / NS_PER_SECOND);
}

static void write_count(int crashes)
{
	char digit = (char)('0' + crashes);
	if (file >= 0 && pwrite(file, &digit, 1, 0) < 0)
		return; /* then this one is not counted */
}

/* A fault comes again on return, and so reaches a sanitizer or a core dump as it was. */
static void handle_fatal(int number, siginfo_t *info, void *context)
{
	if (seconds() < probation_end)
		write_count(count + 1);
	sigaction(number, &previous[number], NULL);
	if (info->si_code <= 0 || number == SIGTRAP || number == SIGSYS)
		raise(number);
}

static void catch_fatal_signals(void)
{
	/* For when the stack has overflowed. A sanitizer brings its own. */
	static char spare_stack[64 << 10];
	stack_t stack;
	if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){ .ss_sp = spare_stack, .ss_size = sizeof(spare_stack) },
		            NULL);
	struct sigaction action = { .sa_sigaction = handle_fatal,
		                    .sa_flags = SA_SIGINFO | SA_ONSTACK };
	for (size_t i = 0; i < LENGTH(fatal_signals); i++)
		sigaction(fatal_signals[i], &action, &previous[fatal_signals[i]]);
}

int crashes_open(const char *folder)
{
	if (!folder)
		return 0;
	path = xasprintf("%s/crashes", folder);
	file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	char digit;
	count = file >= 0 && pread(file, &digit, 1, 0) == 1 ? CLAMP(digit - '0', 0, MAX_CRASHES)
	                                                    : 0;
	return count;
}

void crashes_close(void)
{
	probation_end = 0;
	if (file >= 0) {
		close(file);
		unlink(path);
	}
	free(path);
	path = NULL;
	file = -1;
}

void crashes_begin_restore(void)
{
	if (file < 0)
		return;
	write_count(count + 1);
	catch_fatal_signals();
}

void crashes_end_restore(void)
{
	probation_end = seconds() + PROBATION_SECONDS;
	write_count(0);
}

void crashes_forgive(void)
{
	if (count)
		write_count(0);
	count = 0;
}
