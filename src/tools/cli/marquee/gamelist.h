#ifndef TOOLS_CLI_MARQUEE_GAMELIST_H
#define TOOLS_CLI_MARQUEE_GAMELIST_H

#include <stdbool.h>
#include <stddef.h>

/* All are absolute. */
struct gamelist_query {
	const char *rom;
	const char *roms, *home; /* where the list's "./" and "~/" lead */
};

/* Each is NULL if the list does not give it. */
struct gamelist_entry {
	char *name, *year;
	char *marquee; /* absolute */
};

/*
 * Finds a game or folder in the text of a gamelist.xml, which has a zero after its `size` bytes.
 * Whatever is wrong with the rest of the list does not matter.
 */
bool gamelist_find(struct gamelist_entry *entry, const struct gamelist_query *query,
                   const char *text, size_t size);
/* The same for a file. One that cannot be read has no games. */
bool gamelist_find_in_file(struct gamelist_entry *entry, const struct gamelist_query *query,
                           const char *path);
void gamelist_entry_finish(struct gamelist_entry *entry);

#endif
