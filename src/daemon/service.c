#include "daemon/service.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <systemd/sd-daemon.h>

#include "base/alloc.h"
#include "base/log.h"

/* One that is missed, for a screen that fails for a moment, must leave time for the next. */
#define FEEDS_PER_TIMEOUT 3
#define MAX_STATUS 1024

struct service {
	const struct server *server;
	sd_event_source *feeder, *reporter;
	uint64_t feed_interval; /* in microseconds */
	bool is_starving;
	char status[MAX_STATUS]; /* as last sent */
};

void service_prepare_log(void)
{
	/* The variable is inherited, so it counts only if it names our own standard error. */
	const char *journal = getenv("JOURNAL_STREAM");
	struct stat stream;
	if (!journal || fstat(fileno(stderr), &stream) < 0)
		return;
	char *ours = xasprintf("%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
	if (strcmp(journal, ours) == 0)
		log_use_priorities();
	free(ours);
}

static bool read_socket_path(int socket, char **path, struct error *error)
{
	struct sockaddr_un address = { 0 };
	socklen_t size = sizeof(address);
	if (sd_is_socket_unix(socket, SOCK_STREAM, true, NULL, 0) <= 0 ||
	    getsockname(socket, (struct sockaddr *)&address, &size) < 0 || !address.sun_path[0])
		return error_set(error,
		                 "the service manager's socket is not a listening Unix stream "
		                 "socket with a file; give the socket unit ListenStream=/a/path "
		                 "and Accept=no");
	*path = xasprintf("%.*s", (int)sizeof(address.sun_path), address.sun_path);
	return true;
}

bool service_take_files(struct passed_files *passed, char **socket_path, struct error *error)
{
	*passed = (struct passed_files){ .socket = -1 };
	char **names = NULL;
	int count = sd_listen_fds_with_names(true, &names), sockets = 0;
	if (count < 0)
		return error_set(error, "cannot take the service manager's socket: %s",
		                 strerror(-count));
	for (int i = 0; i < count; i++) {
		if (strncmp(names[i], "card", strlen("card")) == 0 &&
		    passed->card_count < (int)LENGTH(passed->cards)) {
			passed->cards[passed->card_count++] = SD_LISTEN_FDS_START + i;
		} else {
			passed->socket = SD_LISTEN_FDS_START + i;
			sockets++;
		}
		free(names[i]);
	}
	free(names);
	if (sockets > 1)
		return error_set(error,
		                 "the service manager passed %d sockets; keep one "
		                 "ListenStream= line in the socket unit",
		                 sockets);
	return sockets == 0 || read_socket_path(passed->socket, socket_path, error);
}

/* As in "main: on, HDMI-A-1 1920x1080; marquee: waiting, no monitor". A long one is cut short. */
static void describe_screens(const struct server *server, char status[static MAX_STATUS])
{
	size_t length = 0;
	status[0] = '\0';
	screen_for_each(screen, server->screens) {
		struct screen_stats stats = screen_stats(screen);
		char place[128];
		if (!stats.reason)
			snprintf(place, sizeof(place), "%s %dx%d", stats.output, stats.width,
			         stats.height);
		snprintf(status + length, MAX_STATUS - length, "%s%s: %s, %s", length ? "; " : "",
		         screen_name(screen), screen_state_name(stats.state),
		         stats.reason ? stats.reason : place);
		length = strlen(status);
	}
	/* What followed would be another message to the manager. */
	status[strcspn(status, "\n")] = '\0';
}

static int report_status(sd_event_source *source, void *data)
{
	struct service *service = data;
	char status[MAX_STATUS];
	describe_screens(service->server, status);
	if (strcmp(status, service->status) != 0) {
		memcpy(service->status, status, strlen(status) + 1);
		sd_notifyf(false, "STATUS=%s", status);
	}
	return 0;
}

static const struct screen *find_unhealthy(const struct server *server)
{
	screen_for_each(screen, server->screens) {
		if (!screen_stats(screen).is_healthy)
			return screen;
	}
	return NULL;
}

/* sd_event_set_watchdog would feed it whatever the screens do. */
static int feed_watchdog(sd_event_source *source, uint64_t time, void *data)
{
	struct service *service = data;
	const struct screen *unhealthy = find_unhealthy(service->server);
	if (!unhealthy)
		sd_notify(false, "WATCHDOG=1");
	else if (!service->is_starving)
		log_error(
			"output %s takes no frames; unless it recovers, the watchdog restarts the "
			"daemon",
			screen_name(unhealthy));
	service->is_starving = unhealthy;

	sd_event_source_set_time_relative(source, service->feed_interval);
	return sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
}

static int add_sources(struct service *service, sd_event *loop)
{
	/* It runs after other events, and so costs an idle daemon no wakeup. */
	int result = sd_event_add_post(loop, &service->reporter, report_status, service);
	uint64_t timeout;
	if (result < 0 || sd_watchdog_enabled(false, &timeout) <= 0)
		return result;
	service->feed_interval = timeout / FEEDS_PER_TIMEOUT;
	return sd_event_add_time_relative(loop, &service->feeder, CLOCK_MONOTONIC,
	                                  service->feed_interval, 1, feed_watchdog, service);
}

struct service *service_create(const struct server *server)
{
	struct service *service = xcalloc(1, sizeof(*service));
	service->server = server;
	describe_screens(server, service->status);
	int result = sd_notifyf(false, "READY=1\nSTATUS=%s", service->status);
	if (result > 0)
		result = add_sources(service, server->loop);
	/* No reason to go dark: the variable may be left over, and a real manager restarts us. */
	if (result < 0)
		log_error("cannot report to the service manager (NOTIFY_SOCKET): %s",
		          strerror(-result));
	return service;
}

void service_destroy(struct service *service)
{
	sd_notify(false, "STOPPING=1");
	sd_event_source_disable_unref(service->feeder);
	sd_event_source_disable_unref(service->reporter);
	free(service);
}
