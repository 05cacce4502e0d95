#ifndef SCANSTAGE_CLIENT_H
#define SCANSTAGE_CLIENT_H

#include <stddef.h>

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
	SCANSTAGE_BUSY,        /* too much waits to be sent, so this request was not */
};

/*
 * Makes a client that is not yet connected. With a NULL `socket_path` it uses $SCANSTAGE_SOCKET,
 * else /run/scanstage/socket for root or when that exists, else $XDG_RUNTIME_DIR/scanstage.sock.
 */
struct scanstage *scanstage_create(const char *socket_path);
/* Takes NULL. Waits, up to 20 s, for a request that may still need this program to open files. */
void scanstage_destroy(struct scanstage *client);

/*
 * Drops any earlier connection, and with it the subscriptions and the queued events. It does not
 * wait for the daemon to accept.
 */
enum scanstage_status scanstage_connect(struct scanstage *client);

/*
 * Sends a request and waits for the answer. `params` is a JSON object, or NULL for none. Unless
 * `result` is NULL, it receives text to free(), or NULL on failure.
 *
 * Files that `params` names are opened here and handed to the daemon, so a relative path starts at
 * the working folder. One that does not exist there is left for the daemon's asset folder. Their
 * names need not be UTF-8.
 * What those files name in turn is opened for a daemon of another user by a thread, which lasts
 * for as long as the daemon may need them again, even past scanstage_destroy.
 */
enum scanstage_status scanstage_call(struct scanstage *client, const char *method,
                                     const char *params, char **result);

/* The same, but waits only for room in the socket. A refusal goes to the daemon's log. */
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

/* Writing parameters */

/* Older compilers do not know %b. */
#if defined(__clang__) ? __clang_major__ >= 16 : defined(__GNUC__) && __GNUC__ >= 12
#define SCANSTAGE_PRINTF(format_at) \
	__attribute__((__format__(__printf__, format_at, format_at + 1)))
#else
#define SCANSTAGE_PRINTF(format_at)
#endif

/*
 * Makes `params` for a request:
 *
 *     scanstage_format(client, "{path: 'game/ship%d', text: %s, x: %g}", number, name, x)
 *
 * The format is JSON in which keys need no quotes, strings may have single ones, and a comma may
 * come last. Conversions stand for values, or for parts of a string:
 *
 *     %s        text, always escaped; as a value, NULL is null
 *     %d %u %x  integers, with printf's sizes, flags and width; %x only in a string
 *     %g %f     a double, with a full stop in any locale
 *     %b        an int, as true or false
 *
 * The text belongs to the client, until the next scanstage_format. It is never NULL: after a
 * mistake, the request that is given it fails with SCANSTAGE_INVALID and the cause.
 */
const char *scanstage_format(struct scanstage *client, const char *format, ...) SCANSTAGE_PRINTF(2);

/* Continues that text, between two values, and returns all of it. For lists of any length. */
const char *scanstage_format_more(struct scanstage *client, const char *format, ...)
	SCANSTAGE_PRINTF(2);

/* Adds a request to the client's batch. Its parameters are written as for scanstage_format. */
void scanstage_batch_add(struct scanstage *client, const char *method, const char *format, ...)
	SCANSTAGE_PRINTF(3);

/*
 * Empties the batch, and gives the `params` of a "batch" request that makes all its changes in one
 * frame, or none. The text belongs to the client, until the next scanstage_batch_take.
 */
const char *scanstage_batch_take(struct scanstage *client);

/*
 * Reading results and events
 *
 * `path` is keys and list positions with dots between, such as "children.0.name". `json` may be
 * NULL. Each call parses it anew, so a long result is better read with a JSON library.
 */

/* A number, 1 or 0 for true or false, and `fallback` for anything else. */
double scanstage_get_number(const char *json, const char *path, double fallback);

/* A string's text, or another value's JSON, to free(). NULL if it is absent or null. */
char *scanstage_get_text(const char *json, const char *path);

/*
 * Surfaces
 *
 * `format` is "rgb565", "xrgb8888", "argb8888", "indexed8", "yuv420", "yuv422", "yuv444", "nv12" or
 * "yuva420", or one of FFmpeg's names such as "rgb24", "rgba" and "pal8". Planes follow one
 * another. `stride` is the bytes from one row to the next, or 0 if there is no padding.
 */

/* Copies a frame to the surface at `path`. It replaces any that has not been shown yet. */
enum scanstage_status scanstage_present(struct scanstage *client, const char *path,
                                        const void *pixels, int width, int height, size_t stride,
                                        const char *format);

/* The same, but first waits until the last frame that was queued has been on screen. */
enum scanstage_status scanstage_present_queued(struct scanstage *client, const char *path,
                                               const void *pixels, int width, int height,
                                               size_t stride, const char *format);

/*
 * Lends shared memory for one frame, with no padding, which is then presented without a copy. Draw
 * all of it. It lasts until the client next presents, borrows or connects.
 */
enum scanstage_status scanstage_borrow_pixels(struct scanstage *client, int width, int height,
                                              const char *format, void **pixels);

/*
 * Calls "share" for a memfd or a dma-buf of your own, which stays yours. Number it below 1000000,
 * send "present" yourself, and wait for the event "buffer_free" before you draw into it again.
 */
enum scanstage_status scanstage_share(struct scanstage *client, int descriptor, const char *params);

/*
 * In your own loop
 *
 * None of these blocks, and they may be mixed with those that do. Handlers run only inside
 * scanstage_dispatch, in the order the daemon wrote. They may use the client, but not destroy it.
 * The text they are given lasts until they return.
 */

/* `text` is the result if `status` is SCANSTAGE_OK, and else the error's message. */
typedef void scanstage_reply_handler(void *data, enum scanstage_status status, const char *text);
typedef void scanstage_event_handler(void *data, const char *name, const char *params);

/*
 * Sends a request, and keeps what the socket has no room for, up to 32 MiB. If this succeeds,
 * `handler` is called once, even if the connection is lost, unless the client is destroyed first.
 * With a NULL `handler`, a refusal goes to the daemon's log.
 */
enum scanstage_status scanstage_send(struct scanstage *client, const char *method,
                                     const char *params, scanstage_reply_handler *handler,
                                     void *data);

/* Without a handler, events wait for scanstage_next_event. It lasts across connections. */
void scanstage_on_event(struct scanstage *client, scanstage_event_handler *handler, void *data);

/* The descriptor to wait on, level-triggered, or -1. Only scanstage_connect changes it. */
int scanstage_fd(const struct scanstage *client);

/* What to wait for: POLLIN, with POLLOUT while there is work in hand. Ask before every wait. */
short scanstage_poll_events(const struct scanstage *client);

/*
 * Writes and reads what it can, and runs the handlers. Call it when the descriptor is ready in any
 * way. After SCANSTAGE_UNREACHABLE, stop waiting on the descriptor, or connect again.
 */
enum scanstage_status scanstage_dispatch(struct scanstage *client);

#ifdef __cplusplus
}
#endif

#endif
