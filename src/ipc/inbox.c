#include "ipc/inbox.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "ipc/ipc.h"

#define READ_SIZE ((size_t)64 << 10)
#define USUAL_CAPACITY (2 * READ_SIZE)

static void close_newest_descriptors(struct inbox *inbox, size_t keep)
{
	while (inbox->descriptors.count > keep)
		close(inbox->descriptors.items[--inbox->descriptors.count].descriptor);
}

static void forget_oldest_descriptors(struct inbox *inbox, size_t count)
{
	if (count == 0)
		return;
	struct inbox_descriptor *items = inbox->descriptors.items;
	inbox->descriptors.count -= count;
	memmove(items, items + count, inbox->descriptors.count * sizeof(*items));
}

void inbox_finish(struct inbox *inbox)
{
	close_newest_descriptors(inbox, 0);
	array_finish(&inbox->descriptors);
	free(inbox->bytes);
}

static void move_to_front(struct inbox *inbox)
{
	if (inbox->start == 0)
		return;
	memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end - inbox->start);
	inbox->origin += inbox->start;
	inbox->scanned -= inbox->start;
	inbox->end -= inbox->start;
	inbox->start = 0;
}

static void keep_descriptors(struct inbox *inbox, struct msghdr *message)
{
	size_t earlier = inbox->descriptors.count;
	for (struct cmsghdr *header = CMSG_FIRSTHDR(message); header;
	     header = CMSG_NXTHDR(message, header)) {
		if (header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
			continue;
		for (size_t at = 0; CMSG_LEN(at) < header->cmsg_len; at += sizeof(int)) {
			struct inbox_descriptor *item = array_push(&inbox->descriptors);
			memcpy(&item->descriptor, CMSG_DATA(header) + at, sizeof(int));
			item->expiry = inbox->origin + inbox->end;
		}
	}
	size_t count = inbox->descriptors.count;
	if (message->msg_flags & MSG_CTRUNC ||
	    (count > earlier &&
	     descriptor_is_reserved(inbox->descriptors.items[count - 1].descriptor))) {
		/* Part of a set is of no use, and closing it makes room again. */
		close_newest_descriptors(inbox, earlier);
		inbox->lost_until = inbox->origin + inbox->end;
		log_client("a client's descriptors were lost: too many files are open");
	}
}

ssize_t inbox_receive(struct inbox *inbox, int socket)
{
	move_to_front(inbox);
	inbox->bytes = array_grow(inbox->bytes, &inbox->capacity,
	                          MAX(inbox->end + READ_SIZE, USUAL_CAPACITY), 1);

	union {
		struct cmsghdr alignment;
		char bytes[CMSG_SPACE(IPC_MAX_DESCRIPTORS * sizeof(int))];
	} control;
	struct iovec space = { .iov_base = inbox->bytes + inbox->end, .iov_len = READ_SIZE };
	struct msghdr message = {
		.msg_iov = &space,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t count = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	if (count > 0) {
		inbox->end += (size_t)count;
		keep_descriptors(inbox, &message);
	}
	return count;
}

/* What has been scanned of the current line, without a byte order mark or a line end. */
static struct inbox_line current_line(const struct inbox *inbox)
{
	const char *text = inbox->bytes + inbox->start, *end = inbox->bytes + inbox->scanned;
	if (end - text >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
		text += 3;
	if (end > text && end[-1] == '\n')
		end--;
	if (end > text && end[-1] == '\r')
		end--;
	return (struct inbox_line){ .text = text, .length = (size_t)(end - text) };
}

static bool is_blank(struct inbox_line line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.text[i] != ' ' && line.text[i] != '\t' && line.text[i] != '\r')
			return false;
	return true;
}

enum inbox_result inbox_next(struct inbox *inbox, struct inbox_line *line)
{
	const char *newline =
		memchr(inbox->bytes + inbox->scanned, '\n', inbox->end - inbox->scanned);
	inbox->scanned = newline ? (size_t)(newline + 1 - inbox->bytes) : inbox->end;
	*line = current_line(inbox);
	inbox->has_lost = inbox->lost_until > inbox->origin + inbox->start;

	if (inbox->skipping || line->length > IPC_MAX_LINE) {
		bool reported = inbox->skipping;
		inbox->skipping = !newline;
		inbox->start = inbox->scanned;
		return reported ? INBOX_NOTHING : INBOX_TOO_LONG;
	}
	if (!newline)
		return INBOX_NOTHING;
	inbox->start = inbox->scanned;
	return is_blank(*line) ? INBOX_NOTHING : INBOX_LINE;
}

bool inbox_take_descriptors(struct inbox *inbox, int *descriptors, size_t count)
{
	if (count > MIN(inbox->descriptors.count, IPC_MAX_DESCRIPTORS))
		return false;
	for (size_t i = 0; i < count; i++)
		descriptors[i] = inbox->descriptors.items[i].descriptor;
	forget_oldest_descriptors(inbox, count);
	return true;
}

void *inbox_give_line(struct inbox *inbox)
{
	char *given = inbox->bytes;
	inbox->origin += inbox->start;
	inbox->end -= inbox->start;
	inbox->capacity = USUAL_CAPACITY; /* what follows the line came in one read */
	inbox->bytes = xreallocarray(NULL, inbox->capacity, 1);
	memcpy(inbox->bytes, given + inbox->start, inbox->end);
	inbox->start = inbox->scanned = 0;
	return given;
}

static void close_unclaimed_descriptors(struct inbox *inbox)
{
	size_t expired = 0;
	array_for_each(item, &inbox->descriptors) {
		if (item->expiry > inbox->origin + inbox->start)
			break;
		close(item->descriptor);
		expired++;
	}
	forget_oldest_descriptors(inbox, expired);

	/* Only one unfinished line is left to claim them. */
	if (inbox_is_drained(inbox))
		close_newest_descriptors(inbox, IPC_MAX_DESCRIPTORS);
}

void inbox_release(struct inbox *inbox)
{
	close_unclaimed_descriptors(inbox);
	if (inbox->capacity > USUAL_CAPACITY && inbox->end - inbox->start <= READ_SIZE) {
		move_to_front(inbox);
		inbox->capacity = USUAL_CAPACITY;
		inbox->bytes = xreallocarray(inbox->bytes, inbox->capacity, 1);
	}
}

bool inbox_has_unfinished_line(const struct inbox *inbox)
{
	return inbox->start < inbox->end && !is_blank(current_line(inbox));
}
