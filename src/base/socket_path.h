#ifndef BASE_SOCKET_PATH_H
#define BASE_SOCKET_PATH_H

/*
 * Where the daemon and its clients meet when no path is given: $SCANSTAGE_SOCKET; else the system's
 * /run/scanstage/socket for root, whenever it exists, or with no $XDG_RUNTIME_DIR; else
 * $XDG_RUNTIME_DIR/scanstage.sock. An empty variable counts as unset. The caller frees the path.
 */
char *default_socket_path(void);

#endif
