/* A whole daemon that lives for one input, and its client. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/log.h"
#include "controls/controls.h"
#include "daemon/daemon.h"
#include "fuzz.h"
#include "server/session.h"
#include "state/state.h"

#define MAX_TURNS 2000 /* a `step` of a year through a playlist would take millions */
#define PIECE_SIZE 499 /* so that lines are cut anywhere */

struct rig {
	struct settings settings;
	struct daemon daemon;
	int client, turns;
	char *unread; /* the start of a reply */
};

json_t *fuzzed_state;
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
	/* The scripts ask for a character that a font may lack, and no other is in reach. */
	has_refused |= level != LOG_LEVEL_INFO && !strstr(text, "no font has");
}

int listen_unnamed(int type)
{
	struct sockaddr address = { .sa_family = AF_UNIX };
	int listener = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
	REQUIRE(bind(listener, &address, sizeof(sa_family_t)) == 0 && listen(listener, 1) == 0);
	return listener;
}

int connect_to(int listener, int type)
{
	struct sockaddr_un address;
	socklen_t length = sizeof(address);
	REQUIRE(getsockname(listener, (struct sockaddr *)&address, &length) == 0);
	int connection = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
	REQUIRE(connect(connection, (struct sockaddr *)&address, length) == 0);
	return connection;
}

static void connect_client(struct rig *rig)
{
	int listener = listen_unnamed(SOCK_STREAM);
	rig->client = connect_to(listener, SOCK_STREAM);
	struct server *server = &rig->daemon.server;
	server->ipc = ipc_server_adopt(server->loop, listener, &session_handlers, server,
	                               &(struct error){ "" });
	REQUIRE(server->ipc);
}

static void choose_settings(struct settings *settings, bool with_second_output)
{
	settings_init(settings);
	settings->input.disabled = settings->manual_clock = true;
	settings->state_folder = fuzzed_state ? "/state" : NULL;
	settings->outputs[0].screen.output = (struct output_settings){
		.name = "headless", .width = 64, .height = 48, .format = SCANSTAGE_FORMAT_RGB565
	};
	if (with_second_output)
		settings_add_output(settings, "side")->screen =
			(struct screen_settings){ .output = { .name = "headless",
			                                      .width = 30,
			                                      .height = 17,
			                                      .format = SCANSTAGE_FORMAT_RGB332 },
			                          .quarter_turns = 1 };
}

static void rig_init(struct rig *rig)
{
	struct error error;
	struct server *server = &rig->daemon.server;
	const struct settings *settings = &rig->settings;
	server->asset_folder = "/";
	REQUIRE(sd_event_new(&server->loop) >= 0);
	REQUIRE(daemon_init(&rig->daemon, settings, &error));
	server->controls = controls_create(server, &settings->input);
	controls_start(server->controls, &settings->controls);
	if (fuzzed_state)
		state_start(server->state);
	connect_client(rig);
}

static void rig_finish(struct rig *rig)
{
	daemon_finish(&rig->daemon);
	media_hang_up();
	settings_finish(&rig->settings);
	free(rig->unread);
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

static bool read_replies(struct rig *rig)
{
	char bytes[16 << 10];
	ssize_t count = read(rig->client, bytes, sizeof(bytes));
	if (count <= 0)
		return false;
	char *text = xasprintf("%s%.*s", rig->unread ? rig->unread : "", (int)count, bytes);
	char *line = text;
	for (char *end; (end = strchr(line, '\n')); line = end + 1)
		check_reply(line, (size_t)(end - line));
	free(rig->unread);
	rig->unread = xstrdup(line);
	free(text);
	return true;
}

/* Twice idle, since a frame that is due at once still waits a microsecond for its timer. */
static void settle(struct rig *rig)
{
	for (int idle = 0; idle < 2 && rig->turns++ < MAX_TURNS;) {
		int result = sd_event_run(rig->daemon.server.loop, 0);
		REQUIRE(result >= 0);
		idle = result > 0 || (rig->client >= 0 && read_replies(rig)) ? 0 : idle + 1;
	}
}

/* Each piece brings a descriptor, which a line may ask for or not. */
static void send_in_pieces(struct rig *rig, const char *bytes, size_t size)
{
	int descriptor = files_copy_fixture("tiles.png");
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
		if (sendmsg(rig->client, &message, MSG_NOSIGNAL) < 0)
			break;
		settle(rig);
	}
	close(descriptor);
}

static void let_pass(struct rig *rig, int64_t ms)
{
	scene_clock_step(&rig->daemon.clock, ms * NS_PER_MS, &(struct error){ "" });
	settle(rig);
}

bool daemon_serve(const void *bytes, size_t size, bool with_second_output)
{
	struct rig rig = { 0 };
	has_refused = false;
	choose_settings(&rig.settings, with_second_output);
	rig_init(&rig);
	send_in_pieces(&rig, bytes, size);
	shutdown(rig.client, SHUT_WR);
	let_pass(&rig, 130);
	let_pass(&rig, 1700);
	close(rig.client);
	rig.client = -1;
	settle(&rig);
	rig_finish(&rig);
	return !has_refused;
}
