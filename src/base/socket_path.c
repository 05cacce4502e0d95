#include "base/socket_path.h"

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/alloc.h"

#define SYSTEM_SOCKET "/run/scanstage/socket"

static bool system_socket_exists(void)
{
	/* A user who may not look into its folder should hear that, not "no daemon". */
	return access(SYSTEM_SOCKET, F_OK) == 0 || errno == EACCES;
}

char *default_socket_path(void)
{
	const char *chosen = secure_getenv("SCANSTAGE_SOCKET");
	if (chosen && *chosen)
		return xstrdup(chosen);

	const char *runtime = secure_getenv("XDG_RUNTIME_DIR");
	if (geteuid() == 0 || !runtime || !*runtime || system_socket_exists())
		return xstrdup(SYSTEM_SOCKET);
	return xasprintf("%s/scanstage.sock", runtime);
}
