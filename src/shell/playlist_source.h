/* Playlists as JSON, from a request or from a file. */
#ifndef SHELL_PLAYLIST_SOURCE_H
#define SHELL_PLAYLIST_SOURCE_H

#include "shell/playlist.h"

struct playlist_params {
	struct picture_options picture; /* first, where picture_properties expects it */
	struct file_value file, folder;
	json_t *items, *transition;
	double ms, idle_ms;
	bool loop, shuffle;
	struct numbers_or_name start;
	struct resource *on;
};

/* What a request has, and but for `file` and `start` a playlist file too. */
extern const struct property playlist_properties[];
/* And these, for its items: all after `image` and `text`. `loop` stays the playlist's own. */
#define picture_defaults (&picture_properties[2])

struct playlist_source {
	const char *path; /* of the file or the folder, or NULL */
	json_t *json;     /* the request's parameters, which win over the file's */
	/* Filled in by reading, and good for the rest of the try. Either may be NULL. */
	const struct document *document;
	const json_t *items;
};

/* Opens none of its items' files. Gives NULL while it waits for what it must know. */
bool playlist_read(struct transaction *transaction, struct playlist_source *source,
                   struct playlist **playlist);
/* Puts the place of an item before the message. Returns false. */
bool playlist_blame(const struct playlist_source *source, size_t index, struct error *error);

#endif
