#ifndef TOOLS_CLI_MARQUEE_GAME_H
#define TOOLS_CLI_MARQUEE_GAME_H

#include <jansson.h>

#include "tools/cli/marquee/gamelist.h"

/* What the disk tells of a game, or of a system if there is no ROM. */
struct game {
	char *system;                /* a game's own, also in a collection such as Favorites */
	struct gamelist_entry entry; /* with a ROM, it always has a name */
	json_t *pictures;            /* the files that exist, best first */
};

/* `rom` may be empty, and `system` too. */
void game_init(struct game *game, const char *rom, const char *system);
void game_finish(struct game *game);

#endif
