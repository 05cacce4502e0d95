#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"
#include "scanstage/client.h"

/* What the command needs beyond the library's interface. */

/* As scanstage_send and scanstage_notify, for an object. Its paths are made absolute in place. */
enum scanstage_status client_send(struct scanstage *client, const char *method, json_t *params,
                                  scanstage_reply_handler *handler, void *data);
enum scanstage_status client_notify(struct scanstage *client, const char *method, json_t *params);

const char *client_socket_path(const struct scanstage *client);
/* How many nanoseconds scanstage_connect waits if the daemon's backlog is full. */
void client_set_connect_time(struct scanstage *client, int64_t time);
/* If `name` is a regular file, later requests that name it get that file, even once it is gone. */
void client_hold_file(struct scanstage *client, const char *name);
/* Sends a copy of `descriptor` with the next request, which must name no files. */
void client_attach(struct scanstage *client, int descriptor);
/*
 * If `refusal` says that descriptors were lost, as on a socket that SSH forwards, returns true and
 * has the next request go without. The daemon then opens that request's files by their paths.
 */
bool client_retry_by_path(struct scanstage *client, const char *refusal);
/* For the error of such a request. */
void client_explain_by_path(struct error *error);
/* Has files served by a process, which outlives this one, and not by a thread. */
void client_serve_files_from_process(struct scanstage *client);

#endif
