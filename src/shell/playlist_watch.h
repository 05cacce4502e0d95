#ifndef SHELL_PLAYLIST_WATCH_H
#define SHELL_PLAYLIST_WATCH_H

#include "shell/playlist_source.h"

/*
 * Gives the playlist new items whenever the file that `transaction` has read it from is saved. The
 * transaction must have its lasting access.
 */
void playlist_watch(struct playlist *playlist, const struct playlist_source *source,
                    struct transaction *transaction);

#endif
