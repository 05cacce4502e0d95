#ifndef CLIENT_ALLOWED_PATHS_H
#define CLIENT_ALLOWED_PATHS_H

#include <fcntl.h>
#include <jansson.h>
#include <stdbool.h>

#define REGULAR_FILE_FLAGS (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

/*
 * The paths that a request can lead to: those in it, those written in the documents among them,
 * and so on. It knows no format well, so any quoted text counts as a path from its file's folder.
 *
 * A set of them is a JSON object from each clean path to the way it was first spelt.
 */

/* `path` is absolute. */
void allowed_paths_add(json_t *paths, const char *path);
/* It may be a folder to play. That is in the set with a slash at its end, and covers its files. */
void allowed_paths_add_folder(json_t *paths, const char *path);
/* If the open file, which stands for `path`, is a document, adds all that it may name. */
void allowed_paths_add_named(json_t *paths, const char *path, int descriptor);
/* A new set, of `roots` and all that they lead to as the files now are. */
json_t *allowed_paths_explore(json_t *roots);
/* The set's own spelling of `path`, or NULL if it is not in it. */
const char *allowed_paths_find(const json_t *paths, const char *path);
/* The same for such a folder, with a slash, or for a file in it that is not hidden. Free it. */
char *allowed_paths_find_in_folder(const json_t *paths, const char *path);

/* A key whose value names a file. */
struct file_key {
	const char *name;
	bool names_others; /* such a file may refer to its neighbours, so its folder goes too */
};

/* NULL for any other key. */
const struct file_key *file_key_find(const char *name);
/* Whether the value of `key` may be a folder to play. */
bool may_name_folder(const char *key, const char *value);

/* Opens a regular file for reading, and nothing else at all. Returns -1 and gives the cause. */
int open_regular_file(const char *path, const char **cause);

#endif
