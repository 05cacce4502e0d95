#ifndef SCANSTAGE_CLIENT_H
#define SCANSTAGE_CLIENT_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A client of scanstaged. Parameters, results and events are JSON text in UTF-8. One thread at a
 * time may use a client. Nothing here raises SIGPIPE; running out of memory aborts.
 */
struct scanstage;

enum scanstage_status {
	SCANSTAGE_OK,
	SCANSTAGE_REFUSED,     /* the daemon answered with an error, and changed nothing */
	SCANSTAGE_INVALID,     /* the request could not be made, and was not sent */
	SCANSTAGE_UNREACHABLE, /* there is no connection, or it was lost */
	SCANSTAGE_TIMEOUT,     /* no event came in time */
};

/*
 * Makes a client that is not yet connected. With a NULL `socket_path` it uses $SCANSTAGE_SOCKET,
 * else /run/scanstage/socket for root or when that exists, else $XDG_RUNTIME_DIR/scanstage.sock.
 */
struct scanstage *scanstage_create(const char *socket_path);
/* Takes NULL. */
void scanstage_destroy(struct scanstage *client);

/* Drops any earlier connection, and with it the subscriptions and the queued events. */
enum scanstage_status scanstage_connect(struct scanstage *client);

/*
 * Sends a request and waits for the answer. `params` is a JSON object, or NULL for none. Unless
 * `result` is NULL, it receives text to free(), or NULL on failure.
 *
 * Files that `params` names are opened here and handed to the daemon, so a relative path starts at
 * the working folder. One that does not exist there is left for the daemon's asset folder.
 * What those files name in turn is opened for a daemon of another user by a thread, which lasts
 * for as long as the daemon may need them again, even past scanstage_destroy.
 */
enum scanstage_status scanstage_call(struct scanstage *client, const char *method,
                                     const char *params, char **result);

/* The same without waiting. If the daemon refuses, it says so only in its log. */
enum scanstage_status scanstage_notify(struct scanstage *client, const char *method,
                                       const char *params);

/*
 * Gives the next event, {"method": NAME, "params": {...}}, as one line of text to free(), or NULL
 * on failure. A negative `timeout_ms` waits for ever. Events that came during calls are queued, up
 * to the latest 65536.
 */
enum scanstage_status scanstage_next_event(struct scanstage *client, int timeout_ms, char **event);

/* Why the last failure happened, for a person. The text belongs to the client. */
const char *scanstage_error(const struct scanstage *client);

#ifdef __cplusplus
}
#endif

#endif
