/*
 * scanstage-media loads FFmpeg's libraries once, which is slow, and forks a confined decoder for
 * each job on its standard input. It never reads a file itself.
 */
#include <errno.h>
#include <libavutil/cpu.h>
#include <libavutil/log.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "media/helper/channel.h"
#include "media/helper/devices.h"
#include "media/helper/picture.h"
#include "media/helper/sandbox.h"
#include "media/helper/sound.h"
#include "media/helper/video.h"

#define MAX_DECODERS 128
#define IDLE_SECONDS 600
#define JOBS STDIN_FILENO
#define BROKER (STDERR_FILENO + 1)

struct child {
	pid_t id;
	int channel; /* its end, on which the daemon's hanging up shows; -1 once it is killed */
	int calls;   /* see devices.h; or -1 */
	enum device_use use;
};

static struct child children[MAX_DECODERS];
static int child_count;

static noreturn void run_job(const struct job *job, int file, int channel, int broker)
{
	dup2(file, MEDIA_FILE);
	dup2(channel, CHANNEL);
	channel_open(job);
	int cores = av_cpu_count();
	const struct picture_format *picture = picture_format_for(job->type);
	if (picture && picture->load)
		picture->load();
	if (!sandbox_enter(broker < 0 ? -1 : dup2(broker, BROKER)))
		fail(FAILURE_SANDBOX);
	if (picture)
		picture_run(picture);
	else if (job->type == JOB_PROBE_SOUND)
		sound_probe();
	else if (job->type == JOB_SOUND)
		sound_run(job);
	else
		video_run(job, cores, broker >= 0);
	_exit(EXIT_SUCCESS);
}

/* A pipe for samples is no socket, so it gets nothing. */
static void send_last_reply(int channel, struct reply reply)
{
	packet_send(channel, &reply, sizeof(reply), NULL, 0, MSG_DONTWAIT);
	close(channel);
}

static void start_child(const struct job *job, int file, int channel)
{
	int broker[2] = { -1, -1 };
	enum device_use use = job->type == JOB_SVG ? USE_FONTS : USE_CODECS;
	if (use == USE_FONTS ||
	    ((job->type == JOB_PROBE_VIDEO || job->type == JOB_VIDEO) && devices_have_codec()))
		socketpair(AF_UNIX, SOCK_SEQPACKET, 0, broker);
	pid_t id = child_count < MAX_DECODERS ? fork() : -1;
	if (id == 0)
		run_job(job, file, channel, broker[1]);
	close(file);
	int calls = -1;
	if (broker[0] >= 0) {
		close(broker[1]);
		packet_receive(broker[0], &(char){ 0 }, 1, &calls, 1, 0);
		close(broker[0]);
	}
	if (id < 0)
		send_last_reply(channel,
		                (struct reply){ .type = REPLY_FAILURE, .failure = FAILURE_FORK });
	else
		children[child_count++] = (struct child){ id, channel, calls, use };
}

static void close_once(int *descriptor)
{
	if (*descriptor >= 0)
		close(*descriptor);
	*descriptor = -1;
}

/* Returns false once the daemon has gone. */
static bool take_job(void)
{
	struct job job;
	int descriptors[2];
	if (packet_receive(JOBS, &job, sizeof(job), descriptors, 2, 0) != sizeof(job))
		return false;
	/* The kernel drops those for which we have no room. */
	if (descriptors[1] >= 0)
		start_child(&job, descriptors[0], descriptors[1]);
	else
		close_once(&descriptors[0]);
	return true;
}

static void reap_children(int flags)
{
	int status;
	for (pid_t id; (id = waitpid(-1, &status, flags)) > 0;) {
		struct child *child = children;
		while (child->id != id)
			child++;
		if (child->channel >= 0)
			send_last_reply(child->channel,
			                (struct reply){ .type = REPLY_ENDED,
			                                .signal = WIFSIGNALED(status)
			                                                  ? WTERMSIG(status)
			                                                  : 0 });
		close_once(&child->calls);
		*child = children[--child_count];
	}
}

static void tend_child(struct child *child, const struct pollfd watches[2])
{
	if (watches[0].revents) {
		kill(child->id, SIGKILL);
		close_once(&child->channel);
	}
	if (watches[1].revents & POLLIN)
		devices_answer(child->calls, child->use);
	else if (watches[1].revents)
		close_once(&child->calls);
}

/* Returns false when it is time to end. */
static bool serve(int exits)
{
	struct pollfd watches[2 + 2 * MAX_DECODERS] = { { .fd = JOBS, .events = POLLIN },
		                                        { .fd = exits, .events = POLLIN } };
	for (int i = 0; i < child_count; i++) {
		watches[2 + 2 * i] = (struct pollfd){ .fd = children[i].channel };
		watches[3 + 2 * i] = (struct pollfd){ .fd = children[i].calls, .events = POLLIN };
	}
	int result =
		poll(watches, 2 + 2 * (nfds_t)child_count, child_count ? -1 : IDLE_SECONDS * 1000);
	if (result <= 0)
		return result < 0 && errno == EINTR;
	for (int i = 0; i < child_count; i++)
		tend_child(&children[i], &watches[2 + 2 * i]);
	struct signalfd_siginfo signal;
	if (watches[1].revents && read(exits, &signal, sizeof(signal)) > 0)
		reap_children(WNOHANG);
	return !watches[0].revents || take_job();
}

int main(int argc, char **argv)
{
	if (argc != 2 || strcmp(argv[1], PACKAGE_VERSION) != 0) {
		fputs(HELPER_NAME ": only scanstaged " PACKAGE_VERSION " can run this program\n",
		      stderr);
		return EXIT_FAILURE;
	}
	av_log_set_level(AV_LOG_QUIET);
	signal(SIGCHLD, SIG_DFL);
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	int exits = signalfd(-1, &signals, 0);
	if (exits < 0) {
		perror(HELPER_NAME ": signalfd");
		return EXIT_FAILURE;
	}
	while (serve(exits))
		continue;
	for (int i = 0; i < child_count; i++)
		kill(children[i].id, SIGKILL);
	reap_children(0);
	/* The libraries' destructors would only make the daemon wait. */
	_exit(EXIT_SUCCESS);
}
