#include "tools/cli/run.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "preload/ask.h"
#include "tools/cli/loan.h"
#include "tools/option_table.h"

enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNALLED = 128,
};

/* As the caller left them, which is how the program must find them. */
struct signal_state {
	sigset_t mask;
	sighandler_t on_child;
};

void run_print_help(void)
{
	fputs("Usage: scanstage run [--socket PATH] [--output NAME] [--] PROGRAM [ARGUMENT...]\n"
	      "Lend one output and the input to a program and its children, until it ends.\n"
	      "\n"
	      "The program runs as you, with no shell, and also if no daemon can be reached.\n"
	      "\n"
	      "  --output NAME   An output or a connector; by default the main output, or else\n"
	      "                  the other screen on the card of a daemon that has only a marquee\n"
	      "\n"
	      "Exit status: the program's, 128+N if signal N ended it, 126 if it cannot be run,\n"
	      "127 if it is not found, 2 wrong usage.\n",
	      stdout);
}

static int catch_signals(struct signal_state *before)
{
	static const int numbers[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	sigset_t caught;
	sigemptyset(&caught);
	for (size_t i = 0; i < LENGTH(numbers); i++)
		sigaddset(&caught, numbers[i]);
	sigprocmask(SIG_BLOCK, &caught, &before->mask);
	/* If it were ignored, the child would leave no status. */
	before->on_child = signal(SIGCHLD, SIG_DFL);
	return signalfd(-1, &caught, SFD_CLOEXEC);
}

static _Noreturn void execute(char **words)
{
	execvp(words[0], words);
	int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	warn("cannot run %s", words[0]);
	_exit(status);
}

static _Noreturn void become_program(char **words, pid_t parent, const struct signal_state *signals,
                                     struct loan *loan)
{
	/* An orphan would play on unseen, or keep a whole card from the daemon. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != parent)
		_exit(EXIT_CANNOT_RUN);
	signal(SIGCHLD, signals->on_child);
	sigprocmask(SIG_SETMASK, &signals->mask, NULL);
	loan_pass_on(loan, words[0]);
	execute(words);
}

/* The terminal sends its keys' signals to both of us, and RetroArch takes a second one badly. */
static bool has_reached_child(const struct signalfd_siginfo *info, pid_t child)
{
	return info->ssi_code == SI_KERNEL && info->ssi_signo != SIGHUP &&
	       getpgid(child) == getpgrp();
}

static int wait_for_child(pid_t child, int signals, struct loan *loan)
{
	int status = 0;
	while (waitpid(child, &status, WNOHANG) == 0) {
		loan_keep_until(loan, signals);
		struct signalfd_siginfo info;
		if (read(signals, &info, sizeof(info)) == sizeof(info) &&
		    info.ssi_signo != SIGCHLD && !has_reached_child(&info, child))
			kill(child, (int)info.ssi_signo);
	}
	return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

static int supervise(char **words, struct loan *loan)
{
	struct signal_state before;
	int signals = catch_signals(&before);
	pid_t parent = getpid(), child = signals < 0 ? -1 : fork();
	if (child == 0)
		become_program(words, parent, &before, loan);
	if (child < 0)
		warn("cannot start %s", words[0]);
	int status = child < 0 ? EXIT_CANNOT_RUN : wait_for_child(child, signals, loan);
	if (signals >= 0)
		close(signals);
	return status;
}

int run_program(int argc, char **argv, const char *socket_path)
{
	bool wants_help = false;
	const char *output = NULL;
	const struct option_row rows[] = {
		{ "help", 'h', .flag = &wants_help },
		{ "output", .text = &output },
		{ "socket", .text = &socket_path },
		{ 0 },
	};
	option_table_read(rows, argc, argv, "+h", "see `scanstage run --help`");
	if (wants_help) {
		run_print_help();
		return EXIT_DONE;
	}
	if (optind == argc) {
		warnx("run needs a program, as in `scanstage run -- retroarch`");
		return EXIT_USAGE;
	}

	/* A front end's command for an emulator may say `run` too, and shares its lease. */
	const char *key = getenv(LEASE_VARIABLE);
	if (key && lease_is_offered(key))
		execute(argv + optind);
	struct loan loan;
	loan_init(&loan, socket_path, output);
	int status = supervise(argv + optind, &loan);
	loan_finish(&loan);
	return status;
}
