#include "preload/ask.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/lease_protocol.h"

/* Long enough for the daemon to restart. */
#define PATIENCE_SECONDS 60
#define MAX_TRIES 8
/* Out of the way of the standard streams, and of a script's redirections. */
#define LOWEST_INHERITED 100

socklen_t lease_address(const char *key, struct sockaddr_un *address)
{
	static const char prefix[] = "\0scanstage/";
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	char *end = mempcpy(mempcpy(address->sun_path, prefix, sizeof(prefix) - 1), key,
	                    LEASE_WORD_LENGTH);
	return (socklen_t)(end - (char *)address);
}

bool lease_is_offered(const char *key)
{
	if (strlen(key) != 2 * (size_t)LEASE_WORD_LENGTH)
		return false;
	struct sockaddr_un address;
	socklen_t size = lease_address(key, &address);
	int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	bool is_there = connect(connection, (struct sockaddr *)&address, size) == 0;
	close(connection);
	return is_there;
}

static bool receive_answer(int connection, int *lease)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 },
		                  .msg_iovlen = 1,
		                  .msg_control = control,
		                  .msg_controllen = sizeof(control) };
	if (TEMP_FAILURE_RETRY(recvmsg(connection, &message, MSG_CMSG_CLOEXEC)) <= 0)
		return false;
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	if (header && header->cmsg_type == SCM_RIGHTS)
		memcpy(lease, CMSG_DATA(header), sizeof(*lease));
	return true;
}

/* Returns the connection, or -1. A daemon that dies in the middle has a successor to ask. */
static int ask(const char *key, char letter, const char *text, int *lease)
{
	char packet[LEASE_MAX_PACKET];
	snprintf(packet, sizeof(packet), "%s%c%s", key + LEASE_WORD_LENGTH, letter, text);
	struct sockaddr_un address;
	socklen_t size = lease_address(key, &address);
	struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	for (int tries = 0; tries < MAX_TRIES; tries++) {
		int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
		if (connection < 0)
			break;
		setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
		setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
		errno = 0;
		if (connect(connection, (struct sockaddr *)&address, size) == 0 &&
		    send(connection, packet, strlen(packet), MSG_NOSIGNAL) > 0 &&
		    receive_answer(connection, lease))
			return connection;
		bool is_hopeless = errno == ECONNREFUSED || errno == EAGAIN;
		close(connection);
		if (is_hopeless)
			break;
	}
	return -1;
}

int ask_for_lease(const char *key, dev_t card)
{
	char number[24];
	snprintf(number, sizeof(number), "%llu", (unsigned long long)card);
	int lease = -1, connection = ask(key, LEASE_OPEN, number, &lease);
	if (connection >= 0)
		close(connection);
	return lease;
}

static bool is_program(const char *path, struct stat *status)
{
	return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

static bool search_path(const char *file, char path[static PATH_MAX], struct stat *status)
{
	const char *folder = getenv("PATH");
	for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
		int length = (int)strcspn(folder, ":");
		snprintf(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", file);
		if (is_program(path, status))
			return true;
		folder += length;
		if (!*folder)
			return false;
	}
}

static bool keeps_library(char *const *environment)
{
	bool has_key = false, has_library = false;
	for (; environment && *environment; environment++) {
		const char *entry = *environment;
		has_key |= strncmp(entry, LEASE_VARIABLE "=", sizeof(LEASE_VARIABLE)) == 0;
		has_library |= strncmp(entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
		               strstr(entry, LEASE_LIBRARY);
	}
	return has_key && has_library;
}

/* NULL for one that has a dynamic linker, and for a script. */
static const char *find_fault_in_file(int file)
{
	ElfW(Ehdr) header;
	if (pread(file, &header, sizeof(header), 0) != sizeof(header) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return NULL;
	if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
		return "is built for another word size";
	for (size_t i = 0; i < header.e_phnum; i++) {
		ElfW(Phdr) segment;
		off_t offset = (off_t)(header.e_phoff + i * header.e_phentsize);
		if (pread(file, &segment, sizeof(segment), offset) == sizeof(segment) &&
		    segment.p_type == PT_INTERP)
			return NULL;
	}
	return "is statically linked";
}

/* Why the dynamic linker would leave our library out, or NULL. */
static const char *find_fault(const char *path, const struct stat *status, char *const *environment)
{
	if (status->st_mode & (S_ISUID | S_ISGID) ||
	    getxattr(path, "security.capability", NULL, 0) > 0)
		return "gains privileges";
	if (!keeps_library(environment))
		return "is started without " LEASE_LIBRARY;
	int file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0)
		return NULL;
	const char *fault = find_fault_in_file(file);
	close(file);
	return fault;
}

int ask_before_exec(const char *key, const char *file, bool searches, char *const *environment)
{
	char found[PATH_MAX], reason[LEASE_MAX_PACKET - LEASE_WORD_LENGTH - 1];
	struct stat status;
	searches &= !strchr(file, '/');
	if (searches ? !search_path(file, found, &status) : !is_program(file, &status))
		return -1;
	const char *path = searches ? found : file, *fault = find_fault(path, &status, environment);
	if (!fault)
		return -1;
	snprintf(reason, sizeof(reason), "%.255s %s", path, fault);
	int connection = ask(key, LEASE_WHOLE_CARD, reason, &(int){ -1 });
	if (connection < 0)
		return -1;
	int copy = fcntl(connection, F_DUPFD, LOWEST_INHERITED);
	close(connection);
	return copy;
}
