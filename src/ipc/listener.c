#include "ipc/listener.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int open_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Returns 0, or the errno of the attempt. */
static int try_connecting(const struct sockaddr_un *address)
{
	int probe = open_socket();
	if (probe < 0)
		return errno;
	int result = connect(probe, (const struct sockaddr *)address, sizeof(*address)) ? errno : 0;
	close(probe);
	return result;
}

static bool remove_dead_socket(const struct sockaddr_un *address, struct error *error)
{
	struct stat file;
	if (lstat(address->sun_path, &file) < 0)
		return true; /* if it is more than absent, bind will say */
	if (!S_ISSOCK(file.st_mode))
		return error_set(error, "it exists and is not a socket; choose another path");

	int result = try_connecting(address);
	if (result == 0 || result == EAGAIN)
		return error_set(error, "another daemon is already listening there; stop it, or "
		                        "choose another path");
	if (result != ECONNREFUSED)
		return error_set(error, "cannot tell whether it is in use: %s", strerror(result));
	if (unlink(address->sun_path) < 0)
		return error_set(error, "cannot remove the dead socket: %s", strerror(errno));
	return true;
}

static bool bind_and_listen(struct listener *listener, struct error *error)
{
	const struct sockaddr_un *address = &listener->address;
	if (bind(listener->socket, (const struct sockaddr *)address, sizeof(*address)) < 0) {
		if (errno == ENOENT)
			return error_set(error, "its folder does not exist; create it, or choose "
			                        "another path");
		return error_set(error, "cannot create the socket: %s", strerror(errno));
	}
	/* Nobody can connect before listen, so the umask's mode is never in force. */
	if (lstat(address->sun_path, &listener->file) < 0 || chmod(address->sun_path, 0660) < 0 ||
	    listen(listener->socket, SOMAXCONN) < 0)
		return error_set(error, "cannot listen: %s", strerror(errno));
	return true;
}

bool listener_init(struct listener *listener, const char *path, struct error *error)
{
	*listener = (struct listener){ .address.sun_family = AF_UNIX };
	size_t length = strlen(path), limit = sizeof(listener->address.sun_path) - 1;
	if (length == 0)
		return error_set(error, "the socket's path is empty");
	if (length > limit)
		return error_set(error, "%s: too long for a socket's path (%zu bytes, at most %zu)",
		                 path, length, limit);
	memcpy(listener->address.sun_path, path, length + 1);

	listener->socket = open_socket();
	if (listener->socket < 0)
		return error_set(error, "%s: cannot create the socket: %s", path, strerror(errno));
	if (!remove_dead_socket(&listener->address, error) || !bind_and_listen(listener, error)) {
		listener_finish(listener);
		return error_prefix(error, "%s", path);
	}
	return true;
}

void listener_finish(struct listener *listener)
{
	struct stat file;
	if (lstat(listener->address.sun_path, &file) == 0 && file.st_dev == listener->file.st_dev &&
	    file.st_ino == listener->file.st_ino)
		unlink(listener->address.sun_path);
	close(listener->socket);
}
