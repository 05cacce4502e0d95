#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "base/log.h"
#include "base/socket_path.h"
#include "controls/controls.h"
#include "daemon/benchmark.h"
#include "daemon/daemon.h"
#include "daemon/doctor.h"
#include "daemon/service.h"
#include "daemon/settings_flags.h"
#include "input/mute.h"
#include "methods/schema.h"
#include "server/session.h"
#include "shell/check.h"
#include "state/state.h"

#define EXIT_USAGE 2
#define MMAP_THRESHOLD (128 << 10)
#define THREAD_STACK_SIZE (2 << 20)

static int handle_stop_signal(sd_event_source *source, const struct signalfd_siginfo *info,
                              void *data)
{
	const struct server *server = data;
	log_info("stopping on a signal: %s", strsignal((int)info->ssi_signo));
	state_stop(server->state);
	return 0;
}

/* Once it is blocked, SIGHUP would reach the loop even though nohup has it ignored. */
static bool is_under_nohup(void)
{
	struct sigaction action;
	return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

/* Blocked before any thread starts, since those inherit the mask. */
static int create_loop(struct server *server)
{
	static const int stop_signals[] = { SIGTERM, SIGINT, SIGHUP };
	sigset_t blocked;
	sigemptyset(&blocked);
	int result = sd_event_new(&server->loop);
	for (size_t i = 0; result >= 0 && i < LENGTH(stop_signals); i++) {
		if (stop_signals[i] == SIGHUP && is_under_nohup())
			continue;
		sigaddset(&blocked, stop_signals[i]);
		sigprocmask(SIG_BLOCK, &blocked, NULL);
		result = sd_event_add_signal(server->loop, NULL, stop_signals[i],
		                             handle_stop_signal, server);
	}
	/* Whatever reads our log may go away. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN); /* so that a write past `ulimit -f` merely fails */
	return result;
}

/* Clients hand over descriptors, and the usual soft limit is only there for select(). */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

/* A service manager's socket comes before the settings, since clients already wait there. */
static bool listen_for_clients(struct daemon *daemon, const struct settings *settings,
                               struct error *error)
{
	struct server *server = &daemon->server;
	if (!service_take_files(&daemon->passed, &daemon->socket_path, error))
		return false;
	if (daemon->socket_path) {
		server->ipc = ipc_server_adopt(server->loop, daemon->passed.socket,
		                               &session_handlers, server, error);
		return server->ipc;
	}
	daemon->socket_path = settings->socket ? xstrdup(settings->socket) : default_socket_path();
	server->ipc = ipc_server_create(server->loop, daemon->socket_path, &session_handlers,
	                                server, error);
	return server->ipc;
}

static bool serve(struct daemon *daemon, const struct settings *settings, struct error *error)
{
	struct server *server = &daemon->server;
	server->controls = controls_create(server, &settings->input);
	/* The socket comes first, so that a second daemon fails before it touches the display. */
	if (!listen_for_clients(daemon, settings, error) || !daemon_init(daemon, settings, error))
		return false;
	controls_start(server->controls, &settings->controls);
	state_start(server->state);
	log_info("listening on %s", daemon->socket_path);
	log_never_wait();
	struct service *service = service_create(server);
	int result = server_run(server);
	service_destroy(service);
	if (result == EXIT_FAILURE)
		return error_set(error, "ending, since only a restart may bring the picture back");
	return result >= 0 || error_set(error, "the event loop failed: %s", strerror(-result));
}

static bool run_daemon(struct daemon *daemon, const struct settings *settings, struct error *error)
{
	struct server *server = &daemon->server;
	int result = create_loop(server);
	if (result < 0)
		return error_set(error, "cannot make the event loop: %s", strerror(-result));
	if (settings->task == TASK_RUN)
		return serve(daemon, settings, error);
	if (!daemon_init(daemon, settings, error))
		return false;
	if (settings->task == TASK_BENCHMARK)
		return benchmark_run(server, error);
	return settings->check ? check_file(server, settings->check, error)
	                       : effects_setting_check(daemon->effects[0], error);
}

/* The rlimits count memory that is set aside for a thread, and Mesa starts two for each core. */
static void limit_thread_memory(void)
{
	struct rlimit data, space;
	/* A thread's own heap never shrinks, as they count. Sharing one costs some waiting. */
	if (getrlimit(RLIMIT_DATA, &data) == 0 && getrlimit(RLIMIT_AS, &space) == 0 &&
	    MIN(data.rlim_cur, space.rlim_cur) != RLIM_INFINITY)
		mallopt(M_ARENA_MAX, 1);

	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
	pthread_setattr_default_np(&attributes);
	pthread_attr_destroy(&attributes);
}

static bool run(const struct settings *settings, struct error *error)
{
	raise_descriptor_limit();
	limit_thread_memory();
	/* Left alone, glibc raises this as pictures are freed, and then keeps their memory. */
	mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
	/* Otherwise it merges all that a large request has freed in one go, and frames wait. */
	mallopt(M_MXFAST, 0);
	char *asset_folder = realpath(settings->assets, NULL);
	if (!asset_folder)
		return error_set(error, "the asset folder %s: %s", settings->assets,
		                 strerror(errno));
	default_fonts_init(&settings->fonts);
	struct daemon daemon = { .server.asset_folder = asset_folder };
	bool ok = run_daemon(&daemon, settings, error);
	daemon_finish(&daemon);
	default_fonts_finish();
	free(asset_folder);
	return ok;
}

/* Only GL can say whether a shader compiles. With no `file`, it checks the output's effects. */
static bool check_stage(const struct settings *settings, const struct named_output *output,
                        const char *file, struct error *error)
{
	struct settings headless = *settings;
	headless.task = TASK_CHECK_STAGE;
	headless.check = file;
	headless.faults.count = 0;
	headless.outputs[0] = *output;
	headless.outputs[0].screen.output.name = "headless";
	headless.output_count = 1;
	log_hide_info();
	return run(&headless, error);
}

static bool check_config(const struct settings *settings)
{
	bool ok = !settings_log_faults(settings);
	for (size_t i = 0; i < settings->output_count; i++) {
		struct error error;
		if (!settings->outputs[i].effects ||
		    check_stage(settings, &settings->outputs[i], NULL, &error))
			continue;
		log_error("%s", error.message);
		ok = false;
	}
	return ok;
}

static bool benchmark(const struct settings *settings, struct error *error)
{
	struct settings alone = *settings;
	alone.manual_clock = false;
	alone.output_count = 1;
	log_hide_info();
	return run(&alone, error);
}

static bool start(const struct settings *settings, struct error *error)
{
	if (settings->task == TASK_CHECK_STAGE)
		return check_stage(settings, &settings->outputs[0], settings->check, error);
	return settings->task == TASK_BENCHMARK ? benchmark(settings, error) : run(settings, error);
}

static int perform(const struct settings *settings)
{
	struct error error;
	switch (settings->task) {
	case TASK_HELP:
		settings_print_help();
		return EXIT_SUCCESS;
	case TASK_VERSION:
		puts("scanstaged " PACKAGE_VERSION);
		return EXIT_SUCCESS;
	case TASK_SCHEMA:
		return schema_print(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
	case TASK_DOCTOR:
		return doctor_run(settings, check_stage) ? EXIT_SUCCESS : EXIT_FAILURE;
	case TASK_CHECK_CONFIG:
		return check_config(settings) ? EXIT_SUCCESS : EXIT_USAGE;
	case TASK_BENCHMARK:
	case TASK_CHECK_STAGE:
	case TASK_RUN:
		break;
	}
	/* To stop for the machine's own file would leave a kiosk restarting in the dark. */
	if (settings_log_faults(settings) && !settings->is_machine_file)
		return EXIT_USAGE;
	if (start(settings, &error))
		return EXIT_SUCCESS;
	log_error("%s", error.message);
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	mute_guard_if_called(argc, argv);
	service_prepare_log();
	struct settings settings;
	settings_init(&settings);
	struct error error;
	int status = EXIT_USAGE;
	if (settings_load(&settings, argc, argv, &error))
		status = perform(&settings);
	else
		log_error("%s", error.message);
	settings_finish(&settings);
	return status;
}
