#ifndef TOOLS_VIEW_FEED_H
#define TOOLS_VIEW_FEED_H

#include "base/error.h"
#include "tools/picture.h"

/*
 * A thread that fetches the picture after each frame, one at a time, and connects again for as long
 * as the daemon is gone.
 */
struct feed;

struct feed_settings {
	const char *socket_path;
	const char *output; /* NULL: the main one */
	double rate;        /* most pictures a second; 0: what suits the display */
	/* Called on the feed's thread, once, when there is an update to take. */
	void (*announce)(void);
};

enum feed_state {
	FEED_GONE,
	FEED_LIVE,
	FEED_FAILED, /* for good: the daemon has no such output, or is of another version */
};

struct feed_update {
	enum feed_state state;
	unsigned connections; /* how many have been made */
	struct error note;    /* what is amiss, or empty */
	/* The latest, for the taker to free. NULL if there is no new one. */
	struct picture *picture;
};

/* Borrows the strings. */
struct feed *feed_create(const struct feed_settings *settings);
void feed_destroy(struct feed *feed);

struct feed_update feed_take(struct feed *feed);
/* Fetches nothing while nobody can see it. */
void feed_pause(struct feed *feed, bool paused);

#endif
