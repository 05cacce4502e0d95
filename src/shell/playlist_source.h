/* Playlists as JSON, from a request or from a file. */
#ifndef SHELL_PLAYLIST_SOURCE_H
#define SHELL_PLAYLIST_SOURCE_H

#include "shell/playlist.h"

struct playlist_params {
	json_t *items, *transition;
	double ms;
	bool loop, shuffle;
};

/* What a request and a playlist file both have. */
extern const struct property playlist_properties[];

struct playlist_source {
	const char *path; /* of the file, or NULL */
	json_t *json;     /* the request's parameters, which win over the file's */
	/* Filled in by reading, and good for the rest of the try. */
	const struct document *document;
	struct playlist_params params;
};

/* Opens none of its items' files. Gives NULL while its own is being read. */
bool playlist_read(struct transaction *transaction, struct playlist_source *source,
                   struct playlist **playlist);
/* Puts the place of an item before the message. Returns false. */
bool playlist_blame(const struct playlist_source *source, size_t index, struct error *error);

#endif
