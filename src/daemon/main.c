#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "base/log.h"
#include "base/socket_path.h"
#include "command/check.h"
#include "command/controls.h"
#include "command/schema.h"
#include "daemon/benchmark.h"
#include "daemon/doctor.h"
#include "daemon/screens.h"
#include "daemon/service.h"
#include "daemon/settings_flags.h"
#include "text/glyph_cache.h"

#define EXIT_USAGE 2
#define MMAP_THRESHOLD (128 << 10)

struct daemon {
	sd_event *loop;
	char *socket, *asset_folder;
	int passed_socket; /* by a service manager, or -1 */
	struct scene scene;
	struct scene_clock clock;
	struct server server;
	struct screens screens;
};

static int handle_stop_signal(sd_event_source *source, const struct signalfd_siginfo *info,
                              void *data)
{
	log_info("stopping on a signal: %s", strsignal((int)info->ssi_signo));
	return sd_event_exit(sd_event_source_get_event(source), 0);
}

/* Once it is blocked, SIGHUP would reach the loop even though nohup has it ignored. */
static bool is_under_nohup(void)
{
	struct sigaction action;
	return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

/* Blocked before Mesa starts its threads, which inherit the mask. */
static int create_loop(sd_event **loop)
{
	static const int stop_signals[] = { SIGTERM, SIGINT, SIGHUP };
	sigset_t blocked;
	sigemptyset(&blocked);
	int result = sd_event_new(loop);
	for (size_t i = 0; result >= 0 && i < LENGTH(stop_signals); i++) {
		if (stop_signals[i] == SIGHUP && is_under_nohup())
			continue;
		sigaddset(&blocked, stop_signals[i]);
		sigprocmask(SIG_BLOCK, &blocked, NULL);
		result =
			sd_event_add_signal(*loop, NULL, stop_signals[i], handle_stop_signal, NULL);
	}
	/* Whatever reads our log may go away. */
	signal(SIGPIPE, SIG_IGN);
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
static bool choose_socket(struct daemon *daemon, const struct settings *settings,
                          struct error *error)
{
	daemon->passed_socket = -1;
	if (settings->check || settings->benchmarks)
		return true;
	if (!service_take_socket(&daemon->passed_socket, &daemon->socket, error))
		return false;
	if (!daemon->socket)
		daemon->socket =
			settings->socket ? xstrdup(settings->socket) : default_socket_path();
	return true;
}

static bool start_server(struct daemon *daemon, struct error *error)
{
	if (daemon->passed_socket < 0)
		return server_start(&daemon->server, daemon->loop, daemon->socket, error);
	return server_start(&daemon->server, daemon->loop, NULL, error) &&
	       server_adopt_socket(&daemon->server, daemon->passed_socket, error);
}

static bool daemon_init(struct daemon *daemon, const struct settings *settings, struct error *error)
{
	int result = create_loop(&daemon->loop);
	if (result < 0)
		return error_set(error, "cannot make the event loop: %s", strerror(-result));
	daemon->asset_folder = realpath(settings->assets, NULL);
	if (!daemon->asset_folder)
		return error_set(error, "the asset folder %s: %s", settings->assets,
		                 strerror(errno));
	if (!choose_socket(daemon, settings, error))
		return false;

	default_fonts_init(&settings->fonts);

	struct server *server = &daemon->server;
	server->scene = &daemon->scene;
	server->asset_folder = daemon->asset_folder;
	server->refuses_shaders = settings->refuses_shaders;
	server->clock = &daemon->clock;
	if (!scene_clock_init(server->clock, daemon->loop, server->scene, settings->manual_clock,
	                      error))
		return false;
	server->loader = asset_loader_create(daemon->loop, error);
	if (!server->loader)
		return false;
	if (settings->memory_budget)
		asset_loader_memory(server->loader)->budget = settings->memory_budget;

	scene_init(&daemon->scene, 1, 1); /* until the main display gives its size */
	daemon->scene.default_camera_class = settings->camera_class;
	return start_server(daemon, error) &&
	       screens_init(&daemon->screens, server, settings, error);
}

static void daemon_finish(struct daemon *daemon)
{
	screens_stop_loading(&daemon->screens);
	server_stop(&daemon->server);
	controls_destroy(daemon->server.controls);
	screens_finish(&daemon->screens);
	scene_clock_finish(&daemon->clock);
	scene_finish(&daemon->scene);
	asset_loader_destroy(daemon->server.loader);
	glyph_cache_finish();
	default_fonts_finish();
	sd_event_unref(daemon->loop);
	free(daemon->asset_folder);
	free(daemon->socket);
}

static bool daemon_check(struct daemon *daemon, const char *file, struct error *error)
{
	char *folder = folder_for(file, error);
	bool ok = folder && check_stage_file(&daemon->server, folder, file, error);
	free(folder);
	return ok;
}

static bool daemon_run(struct daemon *daemon, const struct settings *settings, struct error *error)
{
	if (settings->check)
		return daemon_check(daemon, settings->check, error);
	if (settings->benchmarks)
		return benchmark_run(daemon->loop, daemon->screens.screens[0], error);
	if (!screens_show_first_stages(&daemon->screens, &daemon->server, settings, daemon->socket,
	                               error))
		return false;
	daemon->server.controls =
		controls_create(&daemon->server, &settings->controls, &settings->input, error);
	if (!daemon->server.controls)
		return false;
	log_info("listening on %s", daemon->socket);
	log_never_wait();
	struct service *service = service_create(&daemon->server);
	int result = sd_event_loop(daemon->loop);
	service_destroy(service);
	if (result == EXIT_FAILURE)
		return error_set(error, "ending, since only a restart may bring the picture back");
	return result >= 0 || error_set(error, "the event loop failed: %s", strerror(-result));
}

static bool run(const struct settings *settings, struct error *error)
{
	raise_descriptor_limit();
	/* Left alone, glibc raises this as pictures are freed, and then keeps their memory. */
	mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
	struct daemon daemon = { 0 };
	bool ok = daemon_init(&daemon, settings, error) && daemon_run(&daemon, settings, error);
	daemon_finish(&daemon);
	return ok;
}

/* Only a GL context can say whether a shader compiles, so it takes a headless daemon. */
static bool check_stage(const struct settings *settings, const struct named_output *output,
                        const char *file, struct error *error)
{
	struct settings headless = *settings;
	headless.check = file;
	headless.outputs[0] = *output;
	headless.outputs[0].screen.output = "headless";
	headless.output_count = 1;
	log_hide_info();
	return run(&headless, error);
}

static bool benchmark(const struct settings *settings, struct error *error)
{
	struct settings alone = *settings;
	alone.benchmarks = true;
	alone.manual_clock = false;
	alone.output_count = 1;
	log_hide_info();
	return run(&alone, error);
}

static bool start(enum program_task task, const struct settings *settings, struct error *error)
{
	if (task == TASK_CHECK_STAGE)
		return check_stage(settings, &settings->outputs[0], settings->check, error);
	return task == TASK_BENCHMARK ? benchmark(settings, error) : run(settings, error);
}

static int perform(enum program_task task, const struct settings *settings)
{
	struct error error;
	switch (task) {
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
		return settings_log_faults(settings) ? EXIT_USAGE : EXIT_SUCCESS;
	case TASK_BENCHMARK:
	case TASK_CHECK_STAGE:
	case TASK_RUN:
		break;
	}
	/* To stop for the machine's own file would leave a kiosk restarting in the dark. */
	if (settings_log_faults(settings) && !settings->is_machine_file)
		return EXIT_USAGE;
	if (start(task, settings, &error))
		return EXIT_SUCCESS;
	log_error("%s", error.message);
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	service_prepare_log();
	struct settings settings;
	settings_init(&settings);
	enum program_task task;
	struct error error;
	int status = EXIT_USAGE;
	if (settings_load(&settings, argc, argv, &task, &error))
		status = perform(task, &settings);
	else
		log_error("%s", error.message);
	settings_finish(&settings);
	return status;
}
