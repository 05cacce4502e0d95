#ifndef SERVER_SESSION_H
#define SERVER_SESSION_H

#include "ipc/ipc.h"
#include "server/pace.h"
#include "server/shared_buffer.h"

/* One client. Its requests take effect in order, so one that waits holds up those behind it. */
struct session {
	struct list link;
	struct server *server;
	struct ipc_connection *connection;
	uint64_t serial;
	uid_t user;        /* 0 also for our own, who may do all that we may */
	struct list queue; /* the first may be waiting */
	size_t queued;
	struct list unanswered; /* wait for a frame, or have stepped aside */
	sd_event_source *resume;
	unsigned subscriptions; /* a bit for each event */
	bool owns_objects;
	struct buffer_set buffers;
	struct pace pace;
};

/* Their `data` is the server. */
extern const struct ipc_handlers session_handlers;

/* Gets back to the queue from the event loop, now that a request of it is no longer waiting. */
void session_wake(struct session *session);
/* Each of them, once something that held all requests back is over. */
void sessions_wake(struct server *server);

#endif
