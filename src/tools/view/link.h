#ifndef TOOLS_VIEW_LINK_H
#define TOOLS_VIEW_LINK_H

#include <jansson.h>

#include "client/wire.h"

/* A connection that one thread blocks on, and that any other can cut. */
struct link {
	const char *path;
	struct wire wire;
	int cut_event; /* an eventfd */
	/* The "data" of the last message, which is left out of its JSON. Valid until the next. */
	const char *data;
	size_t data_length;
};

enum link_result {
	LINK_OK,
	LINK_TIMEOUT,
	LINK_BROKEN,
};

/* Borrows `path`, and does not connect. */
void link_init(struct link *link, const char *path);
void link_finish(struct link *link);

/* Drops any earlier connection. */
bool link_connect(struct link *link, struct error *error);
/* `params` stays the caller's. Only if `wants_reply` does one come. */
bool link_send(struct link *link, const char *method, json_t *params, bool wants_reply,
               struct error *error);
/* Like wire_receive. The caller owns `message`, which is set with LINK_OK. */
enum link_result link_receive(struct link *link, int64_t deadline, json_t **message,
                              struct error *error);

/* Makes every wait fail, now and from now on. */
void link_cut(struct link *link);
/* Sleeps for up to `ms`. Returns false if the link has been cut. */
bool link_rest(struct link *link, int ms);

#endif
