#ifndef SHELL_PLAYLIST_H
#define SHELL_PLAYLIST_H

#include "shell/slide.h"

/* Slides in the order they play. It fetches one picture ahead, and knows nothing of time. */
struct playlist {
	ARRAY(struct playlist_item) items;
	bool loops, shuffles;
	uint64_t seed;
	size_t next;                 /* the place in `items` of the one to come */
	size_t failures;             /* since one was last taken */
	const struct slide *playing; /* NULL if a save has taken it out of the list */
	size_t playing_index;
	size_t failed_videos;   /* in a row, before the item that is playing */
	struct table built;     /* slides, by the name of their file's stage */
	struct resource *watch; /* optional; it ends with the playlist */
	struct transaction fetcher;
	struct stage *fetched_stage; /* a reference, which its latest try has left */
	void (*fetched)(void *data);
	void *data;
};

struct playlist_item {
	struct slide *slide;
	size_t index;  /* in the list as it was given */
	bool is_built; /* by playlist_build; if not, that is tried when its turn comes */
	char *fault;   /* why it was last skipped */
};

enum playlist_answer {
	PLAYLIST_READY,
	PLAYLIST_FETCHING, /* `fetched` will be called */
	PLAYLIST_ALL_BAD,  /* asking again tries them all again */
	PLAYLIST_OVER,
};

struct playlist *playlist_create(struct server *server, bool loops, bool shuffles, uint64_t seed);
void playlist_destroy(struct playlist *playlist);

/* Takes over the slide. */
void playlist_add(struct playlist *playlist, struct slide *slide);
/* As slide_build, for one of its own. */
bool playlist_build(struct playlist *playlist, struct slide *slide,
                    struct transaction *transaction);
/* Settles the order of the first round, and gives its first item. */
const struct playlist_item *playlist_first(struct playlist *playlist);
/* Moves past `next` and starts to fetch ahead, with the rights and the screen of `transaction`. */
void playlist_start(struct playlist *playlist, struct transaction *transaction,
                    void (*fetched)(void *data), void *data);

/* Moves on to the next item that can be shown. Gives a copy of it and a reference to its stage. */
enum playlist_answer playlist_take(struct playlist *playlist, struct playlist_item *item,
                                   struct stage **stage);

/* Takes over `saved`, and goes on with its items from the one that is playing. */
void playlist_replace(struct playlist *playlist, struct playlist *saved);

/* The mean time of an item, in milliseconds. */
double playlist_pace(const struct playlist *playlist);

#endif
