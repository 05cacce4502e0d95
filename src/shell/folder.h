#ifndef SHELL_FOLDER_H
#define SHELL_FOLDER_H

#include "asset/formats/listing.h"
#include "shell/slide.h"

/* A place in a round of a folder. It is a name, so files may come and go around it. */
struct folder_place {
	char *name; /* owned; may be NULL */
	struct file_stamp stamp;
	uint64_t round; /* decides a shuffled order */
};

enum folder_move {
	FOLDER_AFTER,
	FOLDER_FROM, /* the same, but the place's own file will do */
	FOLDER_ANEW, /* to the next round, which if shuffled does not start with that file */
};

/* The pictures and videos of a playlist's item. It sees the disk only through transactions. */
struct folder {
	char *path; /* absolute, with a slash at its end */
	bool shuffles;
	size_t count; /* of names, when it was last listed */

	/* What folder_fetch has found, with a reference to the stage once that is sure. */
	struct folder_place found;
	struct stage *stage;

	struct listing *listing;
	bool is_stale, is_missing;
	json_t *logged; /* a set of faults */
};

struct folder *folder_create(struct transaction *transaction, const char *path, bool shuffles);
void folder_destroy(struct folder *folder);

/*
 * Whether a path that may be anything is a folder, or by its name one that is yet to come. Returns
 * false while it waits to know.
 */
bool folder_detect(struct transaction *transaction, const char *path, bool *is_folder);
/* Fails if it is there but is no folder, or may not be listed. A missing one is waited for. */
bool folder_check(const struct folder *folder, struct transaction *transaction);

/* As slide_fetch, for the next whole file, with the options of `slide`. Fails if there is none. */
bool folder_fetch(struct folder *folder, const struct slide *slide, struct transaction *transaction,
                  const struct folder_place *place, enum folder_move move, struct stage **stage);
/* Moves `place` to the file that was fetched. Returns whether that is the same file, unchanged. */
bool folder_take(struct folder *folder, struct folder_place *place);
/* After a fetch: whether the file is surely gone. */
bool folder_has_lost(const struct folder *folder, const char *name);
/* Lets go of all that it knows of the disk. Takes NULL. */
void folder_forget(struct folder *folder);

#endif
