#include "asset/access/file_client.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/log.h"
#include "base/packet.h"

#define LATE_SECONDS 1
#define PATIENCE_SECONDS 20
#define PACKETS_PER_TURN 64

struct file_client {
	unsigned references;
	int socket; /* -1 once either side has hung up */
	sd_event_source *io, *timer;
	struct list unsent, unanswered; /* requests, in order */
	struct list listeners;
	bool is_late;
};

struct file_request {
	struct list link;
	char *packet;
	bool wants_answer, is_urgent;
	file_request_func *done; /* NULL once cancelled */
	void *data;
};

static void conclude(struct file_request *request, int descriptor, const char *cause)
{
	list_remove(&request->link);
	if (request->done)
		request->done(request->data, descriptor, cause);
	else if (descriptor >= 0)
		close(descriptor);
	free(request->packet);
	free(request);
}

static void hang_up(struct file_client *client)
{
	client->io = sd_event_source_disable_unref(client->io);
	client->timer = sd_event_source_disable_unref(client->timer);
	if (client->socket >= 0)
		close(client->socket);
	client->socket = -1;
	list_for_each_safe(struct file_request, request, &client->unanswered, link)
		conclude(request, -1, NULL);
	list_for_each_safe(struct file_request, request, &client->unsent, link)
		conclude(request, -1, NULL);
}

static void send_packets(struct file_client *client)
{
	list_for_each_safe(struct file_request, request, &client->unsent, link) {
		if (send(client->socket, request->packet, strlen(request->packet),
		         MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
			if (errno != EAGAIN)
				hang_up(client);
			return;
		}
		if (request->wants_answer) {
			list_remove(&request->link);
			list_append(&client->unanswered, &request->link);
		} else {
			conclude(request, -1, NULL);
		}
	}
}

static const char *after(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void take_packet(struct file_client *client, const char *text, int descriptor)
{
	const char *saved = after(text, "saved ");
	if (!saved && !list_is_empty(&client->unanswered)) {
		/* The kernel drops a descriptor for which we have no room. */
		const char *cause =
			strcmp(text, "ok") == 0 ? "too many files are open" : after(text, "error ");
		conclude(CONTAINER_OF(client->unanswered.next, struct file_request, link),
		         descriptor, cause);
		return;
	}
	if (descriptor >= 0)
		close(descriptor);
	list_for_each(struct save_listener, listener, &client->listeners, link)
		if (saved)
			listener->saved(listener, saved);
}

static void receive_packets(struct file_client *client)
{
	for (int i = 0; i < PACKETS_PER_TURN && client->socket >= 0; i++) {
		char text[PATH_MAX + 16] = "";
		int descriptor;
		ssize_t length = packet_receive(client->socket, text, sizeof(text) - 1, &descriptor,
		                                1, MSG_DONTWAIT);
		if (length < 0 && errno == EAGAIN)
			return;
		if (length > 0 || descriptor >= 0)
			take_packet(client, text, descriptor);
		else
			hang_up(client);
	}
}

static void await_server(struct file_client *client)
{
	bool has_unsent = !list_is_empty(&client->unsent);
	bool is_waiting = has_unsent || !list_is_empty(&client->unanswered);
	sd_event_source_set_io_events(client->io, EPOLLIN | (has_unsent ? EPOLLOUT : 0));
	unsigned seconds = client->is_late ? PATIENCE_SECONDS - LATE_SECONDS : LATE_SECONDS;
	sd_event_source_set_time_relative(client->timer, seconds * UINT64_C(1000000));
	sd_event_source_set_enabled(client->timer, is_waiting ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

static int handle_io(sd_event_source *source, int socket, uint32_t events, void *data)
{
	struct file_client *client = file_client_ref(data);
	client->is_late = false;
	receive_packets(client);
	send_packets(client);
	if (client->socket >= 0)
		await_server(client);
	file_client_unref(client);
	return 0;
}

/* Returns whether anyone still waits. */
static bool abandon_urgent(struct list *requests)
{
	bool is_awaited = false;
	list_for_each(struct file_request, request, requests, link) {
		file_request_func *done = request->done;
		is_awaited |= done && !request->is_urgent;
		if (done && request->is_urgent) {
			file_request_cancel(request);
			done(request->data, -1, NULL);
		}
	}
	return is_awaited;
}

/* A server that holds nobody up is kept, since a stopped program may go on. */
static int handle_silence(sd_event_source *source, uint64_t now, void *data)
{
	struct file_client *client = file_client_ref(data);
	bool was_late = client->is_late;
	client->is_late = true;
	bool is_awaited = abandon_urgent(&client->unanswered);
	is_awaited |= abandon_urgent(&client->unsent);
	if (is_awaited && was_late) {
		log_client("giving up on a client that has served no file for %d s",
		           PATIENCE_SECONDS);
		hang_up(client);
	} else if (is_awaited) {
		await_server(client);
	}
	file_client_unref(client);
	return 0;
}

struct file_client *file_client_create(sd_event *loop, int socket)
{
	struct file_client *client = xcalloc(1, sizeof(*client));
	client->references = 1;
	client->socket = socket;
	list_init(&client->unsent);
	list_init(&client->unanswered);
	list_init(&client->listeners);
	int type;
	if (getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){ sizeof(type) }) == 0 &&
	    type == SOCK_SEQPACKET &&
	    sd_event_add_io(loop, &client->io, socket, EPOLLIN, handle_io, client) >= 0 &&
	    sd_event_add_time(loop, &client->timer, CLOCK_MONOTONIC, UINT64_MAX, 0, handle_silence,
	                      client) >= 0)
		return client;
	file_client_unref(client);
	return NULL;
}

struct file_client *file_client_ref(struct file_client *client)
{
	if (client)
		client->references++;
	return client;
}

void file_client_unref(struct file_client *client)
{
	if (!client || --client->references > 0)
		return;
	hang_up(client);
	free(client);
}

bool file_client_is_connected(const struct file_client *client)
{
	return client && client->socket >= 0;
}

bool file_client_is_late(const struct file_client *client)
{
	return client->is_late;
}

static struct file_request *enqueue(struct file_client *client, const char *verb, const char *path)
{
	struct file_request *request = xcalloc(1, sizeof(*request));
	request->packet = xasprintf("%s %s", verb, path);
	list_append(&client->unsent, &request->link);
	await_server(client);
	return request;
}

struct file_request *file_client_open(struct file_client *client, const char *path, bool is_urgent,
                                      file_request_func *done, void *data)
{
	struct file_request *request = enqueue(client, "open", path);
	request->wants_answer = true;
	request->is_urgent = is_urgent;
	request->done = done;
	request->data = data;
	return request;
}

void file_request_cancel(struct file_request *request)
{
	request->done = NULL;
}

void file_client_watch(struct file_client *client, struct save_listener *listener, const char *path)
{
	list_remove(&listener->link);
	list_append(&client->listeners, &listener->link);
	if (strlen(path) < PATH_MAX)
		enqueue(client, "watch", path);
}
