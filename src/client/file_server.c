#include "client/file_server.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "client/allowed_paths.h"
#include "client/spelling.h"
#include "client/wire.h"

/* Not inotify: a user has only 128 of those, and may have a server for each of many stages. */
#define LOOK_PERIOD_MS 250

/* The ranges of services, as systemd and Debian have them. The last is `nobody`. */
#define LAST_SYSTEM_UID 999
#define FIRST_DYNAMIC_UID 61184
#define LAST_DYNAMIC_UID 65534

struct file_server {
	int socket;
	json_t *roots, *allowed;
	json_t *watched;   /* from each path, as the daemon spelt it, to [our spelling, stamp] */
	json_t *opened_as; /* from our spelling to the stamp that it had when last handed over */
	int64_t told_at;   /* the daemon knows of all saves before this, on the real-time clock */
	int64_t next_look; /* on the monotonic clock */
};

bool file_server_suits(int connection)
{
	struct ucred peer;
	if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) <
	    0)
		return false;
	/* The credentials are those of whoever made the socket, as they were then. */
	char process[32];
	struct stat now;
	snprintf(process, sizeof(process), "/proc/%d", (int)peer.pid);
	if (peer.pid != 1 && stat(process, &now) == 0 && now.st_uid == geteuid())
		return false;
	return peer.uid == geteuid() || peer.uid <= LAST_SYSTEM_UID ||
	       (peer.uid >= FIRST_DYNAMIC_UID && peer.uid <= LAST_DYNAMIC_UID);
}

static int64_t nanoseconds(struct timespec time)
{
	return (int64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static int64_t real_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return nanoseconds(now);
}

/* A failure shows as the end of input. */
static void send_packet(const struct file_server *server, const char *word, const char *rest,
                        int descriptor)
{
	char *packet = xasprintf("%s%s", word, rest);
	if (wire_send_part(server->socket, packet, strlen(packet), &descriptor, descriptor >= 0,
	                   0) < 0)
		shutdown(server->socket, SHUT_RDWR);
	free(packet);
}

/* We go by our own spelling, since the daemon's could pass through a link and back by "..". */
static const char *find_allowed(struct file_server *server, const char *path)
{
	if (!allowed_paths_find(server->allowed, path)) {
		json_decref(server->allowed);
		server->allowed = allowed_paths_explore(server->roots);
	}
	return allowed_paths_find(server->allowed, path);
}

/* Differs after any save, and starts with the time of that. Null if there is no such file. */
static json_t *stamp_of(const char *path)
{
	struct stat file;
	if (stat(path, &file) < 0)
		return json_null();
	return json_pack("[III]", (json_int_t)nanoseconds(file.st_ctim), (json_int_t)file.st_ino,
	                 (json_int_t)file.st_size);
}

static int open_folder(const char *path, const char **cause)
{
	int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	*cause = strerror(errno);
	return descriptor;
}

static void open_for_daemon(struct file_server *server, const char *wanted)
{
	bool is_folder = !*basename(wanted);
	char *member = allowed_paths_find_in_folder(server->allowed, wanted);
	const char *named =
		member ? allowed_paths_find(server->allowed, wanted) : find_allowed(server, wanted);
	member = member ? member : allowed_paths_find_in_folder(server->allowed, wanted);
	const char *path = named && !is_folder ? named : member, *cause = NULL;
	if (named && !is_folder)
		json_object_set_new_nocheck(server->opened_as, path, stamp_of(path));
	int descriptor = path ? (is_folder ? open_folder : open_regular_file)(path, &cause) : -1;
	if (descriptor >= 0) {
		send_packet(server, "ok", "", descriptor);
		close(descriptor);
	} else if (path) {
		char *text = spelling_explain(cause, path);
		send_packet(server, "error ", text, -1);
		free(text);
	} else {
		send_packet(server, "no", "", -1);
	}
	free(member);
}

static void watch(struct file_server *server, const char *wanted)
{
	const char *path =
		json_object_get(server->watched, wanted) ? NULL : find_allowed(server, wanted);
	if (!path)
		return;
	json_t *stamp = stamp_of(path), *known = json_object_get(server->opened_as, path);
	json_object_set_new_nocheck(server->watched, wanted,
	                            json_pack("[oo]", json_string_nocheck(path), stamp));
	json_int_t changed_at = json_integer_value(json_array_get(stamp, 0));
	/* On a board with no battery for its clock, old files may lie in the future. */
	if (known ? !json_equal(stamp, known)
	          : changed_at > server->told_at && changed_at < real_now())
		send_packet(server, "saved ", wanted, -1);
}

static void look_for_saves(struct file_server *server)
{
	const char *wanted;
	json_t *file;
	json_object_foreach(server->watched, wanted, file) {
		json_t *stamp = stamp_of(json_string_value(json_array_get(file, 0)));
		if (!json_equal(stamp, json_array_get(file, 1))) {
			json_array_set(file, 1, stamp);
			server->told_at = real_now();
			send_packet(server, "saved ", wanted, -1);
		}
		json_decref(stamp);
	}
	server->next_look = monotonic_now() + LOOK_PERIOD_MS * NS_PER_MS;
}

static bool serve_packet(struct file_server *server)
{
	char text[PATH_MAX + 16];
	ssize_t length = recv(server->socket, text, sizeof(text) - 1, 0);
	if (length <= 0)
		return false;
	text[length] = '\0';
	if (strncmp(text, "open ", strlen("open ")) == 0)
		open_for_daemon(server, text + strlen("open "));
	else if (strncmp(text, "watch ", strlen("watch ")) == 0)
		watch(server, text + strlen("watch "));
	return true;
}

static void file_server_destroy(struct file_server *server)
{
	close(server->socket);
	json_decref(server->roots);
	json_decref(server->allowed);
	json_decref(server->watched);
	json_decref(server->opened_as);
	free(server);
}

static void *serve(void *data)
{
	struct file_server *server = data;
	struct pollfd input = { .fd = server->socket, .events = POLLIN };
	while (poll(&input, 1, json_object_size(server->watched) ? LOOK_PERIOD_MS : -1) <= 0 ||
	       serve_packet(server))
		if (monotonic_now() >= server->next_look)
			look_for_saves(server);
	file_server_destroy(server);
	return NULL;
}

/* Both take over the server if they return 0, and otherwise return an errno. */

static int start_thread(struct file_server *server)
{
	/* The program's signals are none of ours. */
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pthread_t thread;
	int cause = pthread_create(&thread, NULL, serve, server);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (cause == 0)
		pthread_detach(thread);
	return cause;
}

static int start_process(struct file_server *server)
{
	pid_t child = fork();
	if (child < 0)
		return errno;
	if (child > 0) {
		file_server_destroy(server);
		return 0;
	}
	/* It must hold up no terminal, pipe, lock or mount. */
	server->socket = dup2(server->socket, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	setsid();
	if (chdir("/") == 0)
		serve(server);
	_exit(0);
}

int file_server_start(enum file_server_kind kind, const json_t *roots, struct error *error)
{
	int ends[2];
	int cause = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0 ? errno : 0;
	if (cause == 0) {
		struct file_server *server = xcalloc(1, sizeof(*server));
		*server = (struct file_server){
			.socket = ends[0],
			.roots = json_deep_copy(roots),
			.allowed = json_deep_copy(roots),
			.watched = json_object(),
			.opened_as = json_object(),
			.told_at = real_now(),
		};
		const char *key;
		json_t *root;
		json_object_foreach(server->roots, key, root) {
			const char *path = json_string_value(root);
			json_object_set_new_nocheck(server->opened_as, path, stamp_of(path));
		}
		cause = kind == FILE_SERVER_PROCESS ? start_process(server) : start_thread(server);
		if (cause == 0)
			return ends[1];
		file_server_destroy(server);
		close(ends[1]);
	}
	error_format(error, "cannot serve files to the daemon: %s", strerror(cause));
	return -1;
}
