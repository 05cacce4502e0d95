#include "tools/cli/background.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/path.h"
#include "client/client.h"
#include "tools/cli/arguments.h"
#include "tools/cli/queue.h"

#define PATIENCE_MS 60000
#define TICK_MS 250
#define RETRY_MS 50

static struct queue queue;
static volatile sig_atomic_t gives_way, ticks;

/* Giving way keeps the processes few while someone scrolls through games with the daemon down. */
static void tick(int number)
{
	int cause = errno;
	if (++ticks >= PATIENCE_MS / TICK_MS || (gives_way && queue_has_later_show(&queue)))
		_exit(0);
	errno = cause;
}

static void start_ticking(void)
{
	struct timeval period = { .tv_usec = TICK_MS * 1000L };
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = tick, .sa_flags = SA_RESTART }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
}

/* The caller may delete or replace a file as soon as the command has returned. */
static void hold_files(struct scanstage *client, char *const *words)
{
	for (; *words; words++) {
		const char *sign = strchr(*words, '=');
		client_hold_file(client, *words);
		if (sign)
			client_hold_file(client, sign + 1);
	}
}

/* The child closes the descriptors that it inherits. Another process's stay within its reach. */
static bool names_own_descriptor(const char *method, const char *word)
{
	if (strcmp(method, "vars") == 0 || strncmp(word, "text=", strlen("text=")) == 0)
		return false;
	const char *sign = strchr(word, '='), *path = sign ? sign + 1 : word;
	return (path_is_descriptor(path) && fnmatch("/proc/[0-9]*", path, 0) != 0) ||
	       (strcmp(method, "screenshot") == 0 && strcmp(word, "-") == 0);
}

static bool loads_stage(char *const *words)
{
	for (; *words; words++)
		if (is_stage_file_name(*words) || strncmp(*words, "file=", strlen("file=")) == 0)
			return true;
	return false;
}

static const char *output_word(char *const *words)
{
	for (; *words; words++)
		if (strncmp(*words, "output=", strlen("output=")) == 0 ||
		    strncmp(*words, "output:=", strlen("output:=")) == 0)
			return *words;
	return "output=main";
}

/* Whoever reads the command's output, or shares a lock with it, must not wait for the child. */
static void close_inherited(bool keeps_input)
{
	int null = open("/dev/null", O_RDWR);
	for (int standard = keeps_input; standard <= STDERR_FILENO; standard++)
		if (standard != STDERR_FILENO || fcntl(standard, F_GETFD) < 0)
			dup2(null, standard);
	closefrom(STDERR_FILENO + 1);
}

bool background_connect(struct scanstage *client, char *const *words, int settle_ms,
                        struct error *error)
{
	bool is_show = strcmp(words[0], "show") == 0;
	for (char *const *word = words + 1; *word; word++)
		if (names_own_descriptor(words[0], *word))
			return error_set(error, "--no-wait cannot use %s; name a file, or wait",
			                 *word);
	close_inherited(strcmp(words[0], "batch") == 0);
	hold_files(client, words + 1);
	if (!queue_join(&queue, client_socket_path(client), is_show ? output_word(words) : NULL,
	                error))
		return false;
	if (daemon(true, true) < 0)
		return error_set(error, "cannot start a process: %s", strerror(errno));
	dup2(STDOUT_FILENO, STDERR_FILENO);

	gives_way = is_show && !loads_stage(words + 1);
	if (gives_way && settle_ms) {
		usleep((useconds_t)settle_ms * 1000);
		if (queue_has_later_show(&queue))
			_exit(0);
	}
	start_ticking();
	queue_wait_for_turn(&queue);
	while (scanstage_connect(client) != SCANSTAGE_OK)
		usleep(RETRY_MS * 1000);
	gives_way = false;
	return true;
}
