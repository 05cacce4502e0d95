/* A whole daemon that lives for one input, and its client. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/log.h"
#include "command/controls.h"
#include "daemon/screens.h"
#include "fuzz.h"
#include "text/glyph_cache.h"

#define MAX_TURNS 2000 /* a `step` of a year through a playlist would take millions */
#define PIECE_SIZE 499 /* so that lines are cut anywhere */

struct daemon {
	sd_event *loop;
	struct settings settings;
	struct scene scene;
	struct scene_clock clock;
	struct server server;
	struct screens screens;
	int client, turns;
	char *unread; /* the start of a reply */
};

static bool has_refused;

void checked_log(enum log_level level, const char *format, ...) __asm__("__wrap_log_line")
	PRINTF_LIKE(2, 3);

void checked_log(enum log_level level, const char *format, ...)
{
	char text[2048];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (level == LOG_LEVEL_BUG || getenv("FUZZ_VERBOSE"))
		fprintf(stderr, "%s\n", text);
	REQUIRE(level != LOG_LEVEL_BUG);
	has_refused |= level != LOG_LEVEL_INFO;
}

/* The kernel picks the socket's name, which is in no file system. */
static void connect_client(struct daemon *daemon)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t length = sizeof(address);
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof(sa_family_t)) == 0);
	REQUIRE(getsockname(listener, (struct sockaddr *)&address, &length) == 0);
	REQUIRE(listen(listener, 1) == 0);
	daemon->client = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	REQUIRE(connect(daemon->client, (struct sockaddr *)&address, length) == 0);
	REQUIRE(server_adopt_socket(&daemon->server, listener, &(struct error){ "" }));
}

static void choose_settings(struct settings *settings, bool with_second_output)
{
	settings_init(settings);
	settings->input.disabled = true;
	settings->outputs[0].screen = (struct screen_settings){
		.output = "headless", .width = 64, .height = 48, .format = SCANSTAGE_FORMAT_RGB565
	};
	if (with_second_output)
		settings_add_output(settings, "side")->screen =
			(struct screen_settings){ .output = "headless",
			                          .width = 30,
			                          .height = 17,
			                          .quarter_turns = 1,
			                          .format = SCANSTAGE_FORMAT_RGB332 };
}

static void daemon_init(struct daemon *daemon)
{
	struct error error;
	struct server *server = &daemon->server;
	const struct settings *settings = &daemon->settings;
	REQUIRE(sd_event_new(&daemon->loop) >= 0);
	*server = (struct server){ .scene = &daemon->scene,
		                   .clock = &daemon->clock,
		                   .asset_folder = "/",
		                   .loader = asset_loader_create(daemon->loop, &error) };
	REQUIRE(scene_clock_init(server->clock, daemon->loop, server->scene, true, &error));
	scene_init(server->scene, 1, 1);
	REQUIRE(server_start(server, daemon->loop, NULL, &error));
	REQUIRE(screens_init(&daemon->screens, server, settings, &error));
	server->controls = controls_create(server, &settings->controls, &settings->input, &error);
	REQUIRE(server->controls);
	connect_client(daemon);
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
	sd_event_unref(daemon->loop);
	settings_finish(&daemon->settings);
	free(daemon->unread);
}

static void check_reply(const char *line, size_t length)
{
	json_t *reply = json_loadb(line, length, JSON_ALLOW_NUL, NULL);
	REQUIRE(json_object_get(reply, "jsonrpc"));
	const json_t *error = json_object_get(reply, "error");
	if (error) {
		REQUIRE(json_string_length(json_object_get(error, "message")) > 0);
		log_client("%s", json_string_value(json_object_get(error, "message")));
	}
	json_decref(reply);
}

static bool read_replies(struct daemon *daemon)
{
	char bytes[16 << 10];
	ssize_t count = read(daemon->client, bytes, sizeof(bytes));
	if (count <= 0)
		return false;
	char *text = xasprintf("%s%.*s", daemon->unread ? daemon->unread : "", (int)count, bytes);
	char *line = text;
	for (char *end; (end = strchr(line, '\n')); line = end + 1)
		check_reply(line, (size_t)(end - line));
	free(daemon->unread);
	daemon->unread = xstrdup(line);
	free(text);
	return true;
}

/* Twice idle, since a frame that is due at once still waits a microsecond for its timer. */
static void settle(struct daemon *daemon)
{
	for (int idle = 0; idle < 2 && daemon->turns++ < MAX_TURNS;) {
		int result = sd_event_run(daemon->loop, 0);
		REQUIRE(result >= 0);
		idle = result > 0 || (daemon->client >= 0 && read_replies(daemon)) ? 0 : idle + 1;
	}
}

/* Each piece brings a descriptor, which a line may ask for or not. */
static void send_in_pieces(struct daemon *daemon, const char *bytes, size_t size)
{
	int descriptor = files_open_fixture("tiles.png");
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	struct iovec piece;
	struct msghdr message = { .msg_iov = &piece,
		                  .msg_iovlen = 1,
		                  .msg_control = control,
		                  .msg_controllen = sizeof(control) };
	*CMSG_FIRSTHDR(&message) = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(int)),
		                                     .cmsg_level = SOL_SOCKET,
		                                     .cmsg_type = SCM_RIGHTS };
	memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &descriptor, sizeof(int));
	for (size_t at = 0; at < size; at += piece.iov_len) {
		piece = (struct iovec){ (char *)bytes + at, MIN(size - at, PIECE_SIZE) };
		if (sendmsg(daemon->client, &message, MSG_NOSIGNAL) < 0)
			break;
		settle(daemon);
	}
	close(descriptor);
}

static void let_pass(struct daemon *daemon, int64_t ms)
{
	scene_clock_step(&daemon->clock, ms * NS_PER_MS, &(struct error){ "" });
	settle(daemon);
}

bool daemon_serve(const void *bytes, size_t size, bool with_second_output)
{
	struct daemon daemon = { 0 };
	has_refused = false;
	choose_settings(&daemon.settings, with_second_output);
	daemon_init(&daemon);
	send_in_pieces(&daemon, bytes, size);
	shutdown(daemon.client, SHUT_WR);
	let_pass(&daemon, 130);
	let_pass(&daemon, 1700);
	close(daemon.client);
	daemon.client = -1;
	settle(&daemon);
	daemon_finish(&daemon);
	return !has_refused;
}
