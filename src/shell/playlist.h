#ifndef SHELL_PLAYLIST_H
#define SHELL_PLAYLIST_H

#include "shell/folder.h"

#define PLAYLIST_RETRY_DELAY (5 * NS_PER_SECOND) /* when no item can be shown */

struct playlist_item {
	struct slide *slide;
	struct folder *folder; /* or NULL; `slide` then holds the options of its files */
	size_t index;          /* in the list as it was given */
	bool is_built;         /* by playlist_build; if not, that is tried when its turn comes */
	bool repeats;          /* in a copy that is taken: it shows what the one before did */
	char *fault;           /* why it was last skipped */
};

/* Slides in the order they play. It fetches one picture ahead, and knows nothing of time. */
struct playlist {
	ARRAY(struct playlist_item) items;
	bool loops, shuffles, has_folders;
	uint64_t seed;
	size_t next;     /* the place in `items` of the one to come */
	size_t follower; /* what that was before fetching ahead skipped any */
	size_t failures; /* since one was last taken */
	/* A copy. It has only its index if a save has taken it out of the list. */
	struct playlist_item playing;
	struct folder_place place; /* in its folder */
	bool goes_on;              /* that folder comes before `next`, since it may have more */
	bool has_lost;             /* what is on screen is no longer in any folder */
	bool has_looked;           /* at the folders again, now that a change is due */
	/* Black, while folders are waited for. It also counts as showing before the first item. */
	struct playlist_item blank;
	bool blank_comes, blank_shows;
	size_t failed_videos;   /* in a row, before the item that is playing */
	struct stage *controls; /* is never shown, and holds `on` and `idle_ms` */
	struct table built;     /* slides, by the name of their file's stage */
	struct resource *watch; /* optional; it ends with the playlist */
	struct transaction fetcher;
	struct stage *fetched_stage; /* a reference, which its latest try has left */
	void (*fetched)(void *data);
	void *data;
};

enum playlist_answer {
	PLAYLIST_READY,
	PLAYLIST_FETCHING, /* `fetched` will be called */
	PLAYLIST_ALL_BAD,  /* asking again tries them all again */
	PLAYLIST_OVER,
};

struct playlist *playlist_create(struct server *server, bool loops, bool shuffles, uint64_t seed);
void playlist_destroy(struct playlist *playlist);

/* Takes over the slide, and the folder, which may be NULL. */
void playlist_add(struct playlist *playlist, struct slide *slide, struct folder *folder);
/* As slide_build, for one of its own. */
bool playlist_build(struct playlist *playlist, struct slide *slide,
                    struct transaction *transaction);
/* Settles the order of the first round, which begins at `start`, and gives its first item. */
const struct playlist_item *playlist_first(struct playlist *playlist,
                                           const struct numbers_or_name *start);
/* The item that is fetched and taken next. */
struct playlist_item *playlist_coming(struct playlist *playlist);
/* As slide_fetch, for that. */
bool playlist_fetch(struct playlist *playlist, struct transaction *transaction,
                    struct stage **stage);
/* Has black come next, for one that has folders. Returns a reference to its stage. */
struct stage *playlist_fetch_blank(struct playlist *playlist, struct transaction *transaction);
/* Moves past what comes and starts to fetch ahead, with the rights and screen of `transaction`. */
void playlist_start(struct playlist *playlist, struct transaction *transaction,
                    void (*fetched)(void *data), void *data);

/* Moves on to the next item that can be shown. Gives a copy of it and a reference to its stage. */
enum playlist_answer playlist_take(struct playlist *playlist, struct playlist_item *item,
                                   struct stage **stage);

/* Takes over `saved`, and goes on with its items from the one that is playing. */
void playlist_replace(struct playlist *playlist, struct playlist *saved);

/* The mean time of an item, in milliseconds. */
double playlist_pace(const struct playlist *playlist);
/* How long to wait after PLAYLIST_ALL_BAD. */
int64_t playlist_rest(const struct playlist *playlist);

/* The parameters of `playlist_item` for the item that plays, or NULL if none does. */
json_t *playlist_describe(const struct playlist *playlist);
/* The value of `start` that leads back to the item that plays, or that last did. */
json_t *playlist_place(const struct playlist *playlist);

#endif
