#ifndef IPC_IPC_H
#define IPC_IPC_H

#include <systemd/sd-event.h>

#include "base/error.h"

/* A Unix stream socket that carries lines and descriptors. It knows nothing of what they mean. */
struct ipc_server;
struct ipc_connection;

/* One more takes a place from the process that hoards them, or gets an error line and is closed. */
#define IPC_MAX_CLIENTS 256
/* Of lines on their way in and out, for all clients together besides the one with most. */
#define IPC_MAX_HELD (32 << 20)
#define IPC_MAX_LINE (4 << 20)
#define IPC_MAX_DESCRIPTORS 253 /* for one line: what one sendmsg can carry */

/* Handlers are called from the event loop or ipc_server_destroy, never from the calls below. */
struct ipc_handlers {
	/* Returns the `client` that the other handlers get. */
	void *(*connected)(void *data, struct ipc_connection *connection);
	/* One line without its end, valid during the call. Blank lines are skipped. */
	void (*line)(void *client, const char *text, size_t length);
	/* In place of `line` for one past IPC_MAX_LINE, as soon as that is known. */
	void (*line_too_long)(void *client);
	/* However the connection ended. It is freed when this returns. */
	void (*closed)(void *client);
};

/* Creates the socket with mode 0660. It replaces a dead socket, but no live one and no file. */
struct ipc_server *ipc_server_create(sd_event *loop, const char *path,
                                     const struct ipc_handlers *handlers, void *data,
                                     struct error *error);
/* Takes over a socket that listens already, also on failure, and leaves its file alone. */
struct ipc_server *ipc_server_adopt(sd_event *loop, int socket, const struct ipc_handlers *handlers,
                                    void *data, struct error *error);
void ipc_server_destroy(struct ipc_server *server);

/* The user that the peer ran as when it connected. */
uid_t ipc_peer_user(const struct ipc_connection *connection);

/* Sends `text` and a newline without blocking. A peer that lets too much pile up is dropped. */
void ipc_send(struct ipc_connection *connection, const char *text, size_t length);
/* The same for a line that the peer waits for. Takes over the string `text`. */
void ipc_reply(struct ipc_connection *connection, char *text, size_t length);

/* While paused, no lines are delivered and the connection does not end. */
void ipc_set_paused(struct ipc_connection *connection, bool paused);

/*
 * While replies are owed, the end of input does not close the connection. A peer that has gone
 * altogether is not waited for: its complete lines are delivered, and then it is closed.
 */
void ipc_set_owing(struct ipc_connection *connection, bool owing);

/* While busy, lines are still delivered, but not even a peer that has gone ends the connection. */
void ipc_set_busy(struct ipc_connection *connection, bool busy);

/*
 * During `line`: keeps it as the current one until ipc_release_line, and returns the memory that
 * its text lies in, for the caller to free. Meanwhile the connection ends only if it is dropped.
 */
void *ipc_hold_line(struct ipc_connection *connection);
void ipc_release_line(struct ipc_connection *connection);

/*
 * Takes over `count` descriptors that came with the current line, or none and returns false if
 * there are fewer. Those that no line takes are closed.
 */
bool ipc_take_descriptors(struct ipc_connection *connection, int *descriptors, size_t count);
/* Whether some may have come with the current line that we had no room for. */
bool ipc_lost_descriptors(const struct ipc_connection *connection);

#endif
