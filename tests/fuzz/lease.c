/*
 * Plays the programs that call on a lease's socket. Each line of the input is a byte that chooses a
 * connection, and a packet to send on it. With no packet, the connection is closed.
 */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "ipc/lease_socket.h"

#define TOKEN "0123456789abcdef0123456789abcdef"
#define CONNECTIONS 20 /* more than it keeps */

static int give_lease(void *was_heard, dev_t card)
{
	*(bool *)was_heard = true;
	return card % 2 ? -1 : dup(STDERR_FILENO);
}

static bool give_card(void *was_heard, const char *reason)
{
	return (*(bool *)was_heard = true) && strlen(reason) % 2;
}

static void take_card(void *was_heard)
{
	REQUIRE(*(bool *)was_heard);
}

static void call(int *connection, int listener, const uint8_t *packet, size_t size)
{
	if (*connection < 0)
		*connection = connect_to(listener, SOCK_SEQPACKET);
	if (size == 0 || send(*connection, packet, size, MSG_NOSIGNAL) < 0) {
		close(*connection);
		*connection = -1;
	}
}

bool fuzz_lease(const uint8_t *bytes, size_t size)
{
	static const struct lease_handlers handlers = { give_lease, give_card, take_card };
	sd_event *loop;
	REQUIRE(sd_event_new(&loop) >= 0);
	bool was_heard = false;
	int listener = listen_unnamed(SOCK_SEQPACKET), connections[CONNECTIONS];
	memset(connections, -1, sizeof(connections));
	struct lease_socket *socket = lease_socket_create(loop, listener, TOKEN, &handlers,
	                                                  &was_heard, &(struct error){ "" });
	REQUIRE(socket);
	for (size_t at = 0, length; at < size; at += length + 2) {
		const uint8_t *packet = bytes + at + 1, *end = memchr(packet, '\n', size - at - 1);
		length = end ? (size_t)(end - packet) : size - at - 1;
		call(&connections[bytes[at] % CONNECTIONS], listener, packet, length);
		while (sd_event_run(loop, 0) > 0)
			continue;
	}
	REQUIRE(!was_heard || memmem(bytes, size, TOKEN, strlen(TOKEN)));
	lease_socket_destroy(socket);
	for (int i = 0; i < CONNECTIONS; i++)
		if (connections[i] >= 0)
			close(connections[i]);
	close(listener);
	sd_event_unref(loop);
	return was_heard;
}
