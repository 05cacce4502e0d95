#include "asset/access/borrower.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/log.h"

#define PATIENCE_SECONDS 20
#define PACKETS_PER_TURN 64

struct borrower {
	unsigned references;
	int socket; /* -1 once either side has hung up */
	sd_event_source *io, *timer;
	struct list unsent, unanswered; /* borrowings, in order */
	struct list watches;
};

struct borrowing {
	struct list link;
	char *packet;
	bool wants_answer;
	borrowing_done_func *done; /* NULL once cancelled */
	void *data;
};

struct watched_file {
	struct list link;
	char *path;
};

static void conclude(struct borrowing *borrowing, int descriptor, const char *cause)
{
	list_remove(&borrowing->link);
	if (borrowing->done)
		borrowing->done(borrowing->data, descriptor, cause);
	else if (descriptor >= 0)
		close(descriptor);
	free(borrowing->packet);
	free(borrowing);
}

static void hang_up(struct borrower *borrower)
{
	borrower->io = sd_event_source_disable_unref(borrower->io);
	borrower->timer = sd_event_source_disable_unref(borrower->timer);
	if (borrower->socket >= 0)
		close(borrower->socket);
	borrower->socket = -1;
	list_for_each_safe(struct borrowing, borrowing, &borrower->unanswered, link)
		conclude(borrowing, -1, NULL);
	list_for_each_safe(struct borrowing, borrowing, &borrower->unsent, link)
		conclude(borrowing, -1, NULL);
}

static void send_packets(struct borrower *borrower)
{
	list_for_each_safe(struct borrowing, borrowing, &borrower->unsent, link) {
		if (send(borrower->socket, borrowing->packet, strlen(borrowing->packet),
		         MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
			if (errno != EAGAIN)
				hang_up(borrower);
			return;
		}
		if (borrowing->wants_answer) {
			list_remove(&borrowing->link);
			list_append(&borrower->unanswered, &borrowing->link);
		} else {
			conclude(borrowing, -1, NULL);
		}
	}
}

/* Gives -1 for `descriptor` if none came. Returns what recvmsg does. */
static ssize_t receive_packet(int socket, char *text, size_t size, int *descriptor)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(int))];
	} control;
	struct iovec data = { .iov_base = text, .iov_len = size - 1 };
	/* The length leaves out the padding, in which the kernel would fit a second one. */
	struct msghdr message = { .msg_iov = &data,
		                  .msg_iovlen = 1,
		                  .msg_control = &control,
		                  .msg_controllen = CMSG_LEN(sizeof(int)) };
	ssize_t length = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	*descriptor = -1;
	if (length < 0)
		return length;
	text[length] = '\0';
	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	if (header && header->cmsg_type == SCM_RIGHTS && header->cmsg_len == CMSG_LEN(sizeof(int)))
		memcpy(descriptor, CMSG_DATA(header), sizeof(int));
	return length;
}

static const char *after(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void take_packet(struct borrower *borrower, const char *text, int descriptor)
{
	const char *saved = after(text, "saved ");
	if (!saved && !list_is_empty(&borrower->unanswered)) {
		/* The kernel drops a descriptor for which we have no room. */
		const char *cause =
			strcmp(text, "ok") == 0 ? "too many files are open" : after(text, "error ");
		conclude(CONTAINER_OF(borrower->unanswered.next, struct borrowing, link),
		         descriptor, cause);
		return;
	}
	if (descriptor >= 0)
		close(descriptor);
	list_for_each(struct borrowed_watch, watch, &borrower->watches, link)
		if (saved && table_get(&watch->by_path, saved))
			watch->saved(watch);
}

static void receive_packets(struct borrower *borrower)
{
	for (int i = 0; i < PACKETS_PER_TURN && borrower->socket >= 0; i++) {
		char text[PATH_MAX + 16];
		int descriptor;
		ssize_t length = receive_packet(borrower->socket, text, sizeof(text), &descriptor);
		if (length < 0 && errno == EAGAIN)
			return;
		if (length > 0 || descriptor >= 0)
			take_packet(borrower, text, descriptor);
		else
			hang_up(borrower);
	}
}

static void await_client(struct borrower *borrower)
{
	bool has_unsent = !list_is_empty(&borrower->unsent);
	bool is_waiting = has_unsent || !list_is_empty(&borrower->unanswered);
	sd_event_source_set_io_events(borrower->io, EPOLLIN | (has_unsent ? EPOLLOUT : 0));
	sd_event_source_set_time_relative(borrower->timer, PATIENCE_SECONDS * UINT64_C(1000000));
	sd_event_source_set_enabled(borrower->timer, is_waiting ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

static int handle_io(sd_event_source *source, int socket, uint32_t events, void *data)
{
	struct borrower *borrower = borrower_ref(data);
	receive_packets(borrower);
	send_packets(borrower);
	if (borrower->socket >= 0)
		await_client(borrower);
	borrower_unref(borrower);
	return 0;
}

static int handle_silence(sd_event_source *source, uint64_t now, void *data)
{
	struct borrower *borrower = borrower_ref(data);
	log_client("giving up on a client that has lent no file for %d s", PATIENCE_SECONDS);
	hang_up(borrower);
	borrower_unref(borrower);
	return 0;
}

struct borrower *borrower_create(sd_event *loop, int socket)
{
	struct borrower *borrower = xcalloc(1, sizeof(*borrower));
	borrower->references = 1;
	borrower->socket = socket;
	list_init(&borrower->unsent);
	list_init(&borrower->unanswered);
	list_init(&borrower->watches);
	int type;
	if (getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){ sizeof(type) }) == 0 &&
	    type == SOCK_SEQPACKET &&
	    sd_event_add_io(loop, &borrower->io, socket, EPOLLIN, handle_io, borrower) >= 0 &&
	    sd_event_add_time(loop, &borrower->timer, CLOCK_MONOTONIC, UINT64_MAX, 0,
	                      handle_silence, borrower) >= 0)
		return borrower;
	borrower_unref(borrower);
	return NULL;
}

struct borrower *borrower_ref(struct borrower *borrower)
{
	if (borrower)
		borrower->references++;
	return borrower;
}

void borrower_unref(struct borrower *borrower)
{
	if (!borrower || --borrower->references > 0)
		return;
	hang_up(borrower);
	free(borrower);
}

bool borrower_is_served(const struct borrower *borrower)
{
	return borrower && borrower->socket >= 0;
}

static struct borrowing *enqueue(struct borrower *borrower, const char *verb, const char *path)
{
	struct borrowing *borrowing = xcalloc(1, sizeof(*borrowing));
	borrowing->packet = xasprintf("%s %s", verb, path);
	list_append(&borrower->unsent, &borrowing->link);
	await_client(borrower);
	return borrowing;
}

struct borrowing *borrower_open(struct borrower *borrower, const char *path,
                                borrowing_done_func *done, void *data)
{
	struct borrowing *borrowing = enqueue(borrower, "open", path);
	borrowing->wants_answer = true;
	borrowing->done = done;
	borrowing->data = data;
	return borrowing;
}

void borrowing_cancel(struct borrowing *borrowing)
{
	borrowing->done = NULL;
}

void borrowed_watch_init(struct borrowed_watch *watch, void (*saved)(struct borrowed_watch *))
{
	*watch = (struct borrowed_watch){ .saved = saved };
	list_init(&watch->link);
	list_init(&watch->files);
}

void borrowed_watch_finish(struct borrowed_watch *watch)
{
	list_remove(&watch->link);
	table_finish(&watch->by_path);
	list_for_each_safe(struct watched_file, file, &watch->files, link) {
		free(file->path);
		free(file);
	}
	borrowed_watch_init(watch, watch->saved);
}

void borrowed_watch_add(struct borrowed_watch *watch, struct borrower *borrower, const char *path)
{
	if (strlen(path) >= PATH_MAX || table_get(&watch->by_path, path))
		return;
	if (list_is_empty(&watch->files))
		list_append(&borrower->watches, &watch->link);
	struct watched_file *file = xcalloc(1, sizeof(*file));
	file->path = xstrdup(path);
	list_append(&watch->files, &file->link);
	table_put(&watch->by_path, file->path, file);
	enqueue(borrower, "watch", path);
}
