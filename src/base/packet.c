#include "base/packet.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

union rights {
	struct cmsghdr header;
	char space[CMSG_SPACE(MAX_PACKET_DESCRIPTORS * sizeof(int))];
};

bool packet_send(int socket, const void *data, size_t size, const int *descriptors, int count,
                 int flags)
{
	size_t length = (size_t)count * sizeof(int);
	union rights rights = { .space = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ (void *)data, size },
		                  .msg_iovlen = 1 };
	if (count) {
		rights.header.cmsg_len = CMSG_LEN(length);
		rights.header.cmsg_level = SOL_SOCKET;
		rights.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&rights.header), descriptors, length);
		message.msg_control = &rights;
		message.msg_controllen = CMSG_SPACE(length);
	}
	return sendmsg(socket, &message, flags | MSG_NOSIGNAL) >= 0;
}

ssize_t packet_receive(int socket, void *data, size_t size, int *descriptors, int count, int flags)
{
	for (int i = 0; i < count; i++)
		descriptors[i] = -1;
	union rights rights;
	/* The length leaves out the padding, in which the kernel would fit one more. */
	struct msghdr message = { .msg_iov = &(struct iovec){ data, size },
		                  .msg_iovlen = 1,
		                  .msg_control = &rights,
		                  .msg_controllen = CMSG_LEN((size_t)count * sizeof(int)) };
	ssize_t length;
	/* A peer that left packets unread is reported as a reset, ahead of its own last words. */
	do
		length = recvmsg(socket, &message, flags | MSG_TRUNC | MSG_CMSG_CLOEXEC);
	while (length < 0 && (errno == EINTR || errno == ECONNRESET));
	const struct cmsghdr *header = length < 0 ? NULL : CMSG_FIRSTHDR(&message);
	if (count && header && header->cmsg_type == SCM_RIGHTS)
		memcpy(descriptors, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
	return length;
}
