/* The least that a server can do: on a socket at PATH, it sends one client's bytes back. */
#include <err.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: echo PATH");
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(listener, 1) < 0)
		err(1, "%s", argv[1]);
	int client = accept(listener, NULL, NULL);
	if (client < 0)
		err(1, "accept");
	char bytes[4096];
	for (ssize_t count; (count = read(client, bytes, sizeof(bytes))) > 0;)
		if (write(client, bytes, (size_t)count) != count)
			err(1, "write");
	return 0;
}
