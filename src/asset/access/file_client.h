#ifndef ASSET_ACCESS_FILE_CLIENT_H
#define ASSET_ACCESS_FILE_CLIENT_H

#include <systemd/sd-event.h>

#include "base/list.h"

/*
 * Our end of the socket to a client's file server, which opens and watches files that we cannot.
 * docs/files.md has the messages. For the main thread only, which it never blocks.
 */
struct file_client;
struct file_request;

/* Takes over `socket`. Returns NULL if it is not one of packets, or cannot be listened to. */
struct file_client *file_client_create(sd_event *loop, int socket);
/* These three take NULL. The last reference hangs up, which tells the server that it may go. */
struct file_client *file_client_ref(struct file_client *client);
void file_client_unref(struct file_client *client);
bool file_client_is_connected(const struct file_client *client);
/* It has been silent for a moment, and still is. */
bool file_client_is_late(const struct file_client *client);

/* Takes over `descriptor`. If that is -1, `cause` says why, or is NULL if the server did not. */
typedef void file_request_func(void *data, int descriptor, const char *cause);

/*
 * It must be connected. Calls `done` once, later, from the event loop. An urgent request fails as
 * soon as the server is late.
 */
struct file_request *file_client_open(struct file_client *client, const char *path, bool is_urgent,
                                      file_request_func *done, void *data);
/* `done` is not called. */
void file_request_cancel(struct file_request *request);

/* To stop listening, remove `link`, which must be initialised. Do that before the last unref. */
struct save_listener {
	struct list link;
	void (*saved)(struct save_listener *listener, const char *path); /* of any watched file */
};

/* It must be connected. */
void file_client_watch(struct file_client *client, struct save_listener *listener,
                       const char *path);

#endif
